"""`tandem mcp`."""

from tandem.ops.client import Client
from tandem.ops.options import Url


def mcp(url: Url = None) -> None:
    """Serve the library, memory, deciders and kit to an MCP client, on stdio."""
    from tandem.ops.frontends.mcp_server import mcp_server

    mcp_server(Client(url)).run()
