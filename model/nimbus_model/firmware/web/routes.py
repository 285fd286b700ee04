"""Every route but those of the web chat."""

from nimbus_model.firmware.agent.agent import Agent
from nimbus_model.firmware.agent.world import World
from nimbus_model.firmware.web.chat_routes import add_chat_routes
from nimbus_model.firmware.web.cortex_routes import add_cortex_routes
from nimbus_model.firmware.web.device_routes import add_device_routes
from nimbus_model.firmware.web.embedding_routes import add_embedding_routes
from nimbus_model.firmware.web.fact_routes import add_fact_routes
from nimbus_model.firmware.web.history_routes import add_history_routes
from nimbus_model.firmware.web.mcp import add_mcp_route
from nimbus_model.firmware.web.memory_routes import add_memory_routes
from nimbus_model.firmware.web.router import Router
from nimbus_model.firmware.web.skill_routes import add_skill_routes


def add_routes(router: Router, world: World, agent: Agent) -> None:
    add_device_routes(router, world, agent)
    add_memory_routes(router, world, agent)
    add_fact_routes(router, world)
    add_embedding_routes(router, world)
    add_history_routes(router, world)
    add_chat_routes(router, world)
    add_cortex_routes(router, world)
    add_mcp_route(router, world)
    if world.skills:
        add_skill_routes(router, world.skills)
