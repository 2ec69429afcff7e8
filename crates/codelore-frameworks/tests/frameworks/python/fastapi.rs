//! FastAPI and Starlette.

use expect_test::expect;

use crate::{check_links, check_routes};

#[test]
fn a_signature_gives_bodies_and_dependencies() {
    let fixture = r#"
//- deps.py
from typing import Annotated
from fastapi import APIRouter, Depends
def session(): ...
def user(db=Depends(session)): ...
def staff(): ...
User = Annotated[str, Depends(user)]
class Paging:
    def __init__(self, db=Depends(session)): ...
class StaffRouter(APIRouter):
    def __init__(self, prefix): super().__init__(prefix=prefix, dependencies=[Depends(staff)])
early = StaffRouter("/early")
//- staff.py
from deps import StaffRouter
router = StaffRouter("/staff")
@router.api_route("/sync", methods=["PUT", "PATCH"])
def sync(): ...
//- main.py
from fastapi import Depends, FastAPI
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel
from deps import Paging, User
import staff
class Cat(BaseModel): ...
app, inner = FastAPI(), FastAPI()
app.add_middleware(GZipMiddleware)
app.include_router(staff.router)
app.mount("/inner/", inner)
app.mount("/files", StaticFiles())
@app.post("/cats", response_model=list[Cat])
def create(cat: Cat, me: User, limit: int, paging: Paging = Depends()): ...
@inner.websocket("/chat")
def chat(): ...
//- tests/conftest.py
import pytest, main
from fastapi.testclient import TestClient
@pytest.fixture
def client():
    with TestClient(main.app, base_url="https://shop.example/staff") as made:
        yield made
//- tests/test_staff.py
def test_sync(client):
    client.put("/sync")
//- tool.py
import httpx, requests
requests.post("http://localhost:8000/cats")
httpx.post("https://other.example/cats")
"#;
    check_routes(
        fixture,
        expect![[r#"
        POST /cats main.py#create takes Cat gives list[Cat] after GZipMiddleware, user, Paging for tool.py:2
        ANY /files/{path:path} fastapi.staticfiles.StaticFiles after GZipMiddleware
        WS /inner/chat main.py#chat after GZipMiddleware
        PATCH /staff/sync staff.py#sync after GZipMiddleware, staff
        PUT /staff/sync staff.py#sync after GZipMiddleware, staff for tests/test_staff.py:2
    "#]],
    );
    check_links(
        fixture,
        expect![[r#"
        deps.py#user -> deps.py#session Injection
        deps.py#Paging.__init__ -> deps.py#session Injection
        main.py#create -> deps.py#user Injection
        main.py#create -> deps.py#Paging Injection
        staff.py#sync -> deps.py#staff Injection
        tests/test_staff.py#test_sync -> tests/conftest.py#client Fixture
    "#]],
    );
}

#[test]
fn starlette_lists_its_routes() {
    check_routes(
        r#"
//- app.py
from starlette.applications import Starlette
from starlette.endpoints import HTTPEndpoint
from starlette.middleware import Middleware
from starlette.middleware.sessions import SessionMiddleware
from starlette.routing import Mount, Route, WebSocketRoute
def home(request): ...
class Cart(HTTPEndpoint): ...
routes = [
    Route("/", home),
    Mount("/shop", routes=[Route("/cart", Cart), Route("/pay", home, methods=["POST"])]),
    WebSocketRoute("/live", home),
]
app = Starlette(routes=routes, middleware=[Middleware(SessionMiddleware)])
"#,
        expect![[r#"
            GET / app.py#home after SessionMiddleware
            WS /live app.py#home after SessionMiddleware
            ANY /shop/cart app.py#Cart after SessionMiddleware
            POST /shop/pay app.py#home after SessionMiddleware
        "#]],
    );
}

#[test]
fn a_router_class_that_a_function_makes() {
    check_routes(
        r#"
//- kit.py
from fastapi import APIRouter
def router_class():
    class Own(APIRouter): ...
    return Own
//- routing.py
from kit import router_class
Router = router_class()
//- cats.py
from routing import Router
router = Router(prefix="/cats")
@router.get("/all")
def cats(): ...
//- main.py
from fastapi import FastAPI
from cats import router
FastAPI().include_router(router)
"#,
        expect![[r#"
            GET /cats/all cats.py#cats
        "#]],
    );
}
