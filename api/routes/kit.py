"""The playtest kit's files. They are served with or without a decider."""

from starlette.responses import Response

from tandem.api.routes.common import new_router
from tandem.kit import bundle

router = new_router("/v1/laya/kit")


@router.get("/laya_drive.py")
async def python_kit() -> Response:
    return Response(bundle.python_file(), media_type="text/x-python")


@router.get("/check")
async def check_script() -> Response:
    return Response(bundle.check_script(), media_type="text/x-shellscript")


@router.get("/laya-drive.js")
async def browser_kit() -> Response:
    return Response(bundle.browser_file(), media_type="text/javascript")
