"""/api/cortex"""

from nimbus_model.firmware.agent.cortex_report import cortex_report
from nimbus_model.firmware.agent.world import World
from nimbus_model.firmware.web.request import Request, Response
from nimbus_model.firmware.web.router import Router


def add_cortex_routes(router: Router, world: World) -> None:
    def show(request: Request) -> Response:
        state = {"bulletin": world.bulletin(), **cortex_report(world)}
        return Response.of({**state, "signals": world.signals.window()})

    def act(request: Request) -> Response:
        match request.text("op"):
            case "refresh":
                world.bulletin_outcome = "due"
            case "reset":
                world.breakers.reset()
            case _:
                return Response.error(400, "unknown op")
        return Response.of({"ok": True})

    router.read("GET", "/api/cortex", show)
    router.write("POST", "/api/cortex", act)
