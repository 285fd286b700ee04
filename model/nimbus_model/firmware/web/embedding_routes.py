"""/api/mem/embedcfg"""

from functools import partial

from nimbus_model.firmware.agent.world import World
from nimbus_model.firmware.provider.provider import EMBED_TIMEOUT_MS
from nimbus_model.firmware.store.embedding_config import DIMENSIONS, EmbeddingConfig
from nimbus_model.firmware.store.settings import Settings
from nimbus_model.firmware.web.request import Request, Response
from nimbus_model.firmware.web.router import Router

_DEFAULTS = {"openai": "embedding", "mistral": "embeddingSpare"}
_OPENAI_DIMENSIONS = range(DIMENSIONS.start, 1537)


def _show(world: World) -> Response:
    done, total = world.memory.reembed_progress()
    problem = world.memory.reembed_problem if done < total else ""
    progress = {"running": done < total, "done": done, "total": total, "problem": problem}
    state = {"locked": total > 0, "vectors": world.memory.facts.size, "reembed": progress}
    return Response.of(EmbeddingConfig.load(world.settings).to_json() | state)


def _asked_for(settings: Settings, request: Request) -> EmbeddingConfig:
    config = EmbeddingConfig.load(settings)
    if (host := request.text("provider")) not in ("", config.host):
        usual = settings.default_of(_DEFAULTS.get(host, ""))
        config = EmbeddingConfig.of_label(usual) if usual else EmbeddingConfig("", 0, host)
    if (model := request.text("model")) not in ("", config.model):
        config = EmbeddingConfig(model, config.dimensions * (config.host == "openai"), config.host)
    if config.host == "openai" and request.text("dims"):
        config = config._replace(dimensions=request.integer("dims") or 0)
    return config


def _objection_to(config: EmbeddingConfig, settings: Settings) -> str:
    if config.host not in ("openai", "mistral", "custom"):
        return "provider must be openai, mistral or custom"
    if not config.model:
        return "model is required"
    if problem := settings.check("oaiModel", config.model):
        return f"model {problem}"
    fits = config.host != "openai" or config.dimensions in _OPENAI_DIMENSIONS
    return "" if fits else "dims must be from 16 to 1536"


def _change(world: World, request: Request) -> Response:
    config = _asked_for(world.settings, request)
    if why := _objection_to(config, world.settings):
        return Response.error(400, why)
    if config == EmbeddingConfig.load(world.settings):
        return _show(world)
    has_vectors = any(store.size for store in world.memory.stores)
    if has_vectors and request.text("reset") != "1":
        warning = "this wipes every vector and embeds each fact again; confirm with reset=1"
        return Response.error(409, warning)
    if has_vectors or not config.dimensions or world.settings.is_set_up(config.host):
        world.breakers.reset()
        trial = world.provider.embed(config, "test", world.provider.deadline(EMBED_TIMEOUT_MS))
        if trial.problem:
            return Response.error(502, f"the new configuration does not work: {trial.problem}")
        config = config._replace(dimensions=len(trial.content))
    return _show(world) if config.save(world.settings) else Response.error(507, "not stored")


def add_embedding_routes(router: Router, world: World) -> None:
    router.read("GET", "/api/mem/embedcfg", lambda _: _show(world))
    router.write("POST", "/api/mem/embedcfg", partial(_change, world))
