"""Putting the application together."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from readlevel.assessment.api import assess
from readlevel.core.errors import TextError
from readlevel.server.access import Access, Guard
from readlevel.server.assets import STATIC
from readlevel.server.descriptions import describe_model
from readlevel.server.installed import InstalledModels
from readlevel.server.lanes import Lanes
from readlevel.server.openapi import describe
from readlevel.server.routes import api, pages


def create_app(models: InstalledModels, access: Access) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        app.state.models, app.state.lanes = models, Lanes()
        app.state.model_entries = [describe_model(model) for model in models.all()]
        # The first letters that someone types need the language identifier, which is slow to load.
        with suppress(TextError):
            assess("Xq zzv")
        yield

    # The Windows registry may call scripts plain text, and browsers then refuse to run them.
    mimetypes.add_type("text/javascript", ".js")
    app = FastAPI(lifespan=lifespan, docs_url=None, redoc_url=None, redirect_slashes=False)
    app.include_router(api)
    app.include_router(pages)
    app.mount("/static", StaticFiles(directory=STATIC))
    app.add_middleware(Guard, access=access)
    app.exception_handler(HTTPException)(_as_problem)
    description = describe(app, needs_token=access.token is not None)
    app.openapi = lambda: description  # type: ignore[method-assign]
    return app


async def _as_problem(request: Request, error: HTTPException) -> JSONResponse:
    message = f"{error.detail}: {request.method} {request.url.path}. /docs lists the routes."
    return JSONResponse({"message": message}, error.status_code, error.headers)
