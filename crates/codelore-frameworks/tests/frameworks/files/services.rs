use expect_test::{Expect, expect};

use crate::check_routes;

const CART: &str = "
//- proto/cart.proto
package shop.v1;
service Cart {
  rpc AddItem(Item) returns (Total);
  rpc GetTotal(Empty) returns (Total);
}";

fn check_with_cart(fixture: &str, expected: Expect) {
    check_routes(&format!("{CART}{fixture}"), expected);
}

#[test]
fn each_rpc_is_a_route_and_so_is_each_http_rule() {
    check_routes(
        r#"
//- api/books.proto
edition = "2023";
package library;
message Shelf { string service = 1; rpc rpc = 2; }
service Books {
  /* rpc Old(A) returns (B); */
  rpc Get(.library.Name) returns (Book) {
    option (docs.note) = { get: "/wrong" };
    option (google.api.http) = {
      get: "/v1/{name=books/*}"
      additional_bindings { custom: { kind: "HEAD" path: "/v1/" "books" } }
    };
  }
  rpc Broken(Name returns (Book);
  rpc Watch(stream Name) returns (stream Book) { option (google.api.http).post = "/v1:watch"; }
}
//- worker/api/books.proto
package library;
service Books { rpc Get(Name) returns (Book); }
//- api/grpc/health.proto
package grpc.health.v1;
service Health { rpc Check(A) returns (B); }"#,
        expect![[r#"
            RPC /library.Books/Get ? takes library.Name gives Book
            RPC /library.Books/Watch ? takes stream Name gives stream Book
            HEAD /v1/books ? takes library.Name gives Book
            GET /v1/{name=books/*} ? takes library.Name gives Book
            POST /v1:watch ? takes stream Name gives stream Book
            api/books.proto:13 not followed: a part of books.proto that cannot be read: an rpc lacks one of its types
        "#]],
    );
}

#[test]
fn python_needs_no_generated_code() {
    check_with_cart(
        "
//- shop/__init__.py
//- shop/server.py
from .gen import cart_pb2_grpc
class Till(cart_pb2_grpc.CartServicer):
    def AddItem(self, request, context): ...
class Branch(Till):
    def AddItem(self, request, context): ...
class Plain:
    def GetTotal(self, request, context): ...
class Namesake:
    def AddItem(self): ...
cart_pb2_grpc.add_CartServicer_to_server(Plain(), server)
//- shop/client.py
from cart_pb2_grpc import CartStub
class Page:
    def __init__(self, channel):
        self.cart = CartStub(channel)
    def buy(self, other):
        self.cart.AddItem(1)
        other.GetTotal()",
        expect![[r#"
            RPC /shop.v1.Cart/AddItem shop/server.py#Till.AddItem takes Item gives Total for shop/client.py:6
            RPC /shop.v1.Cart/AddItem shop/server.py#Branch.AddItem takes Item gives Total for shop/client.py:6
            RPC /shop.v1.Cart/GetTotal shop/server.py#Plain.GetTotal takes Empty gives Total
        "#]],
    );
}

#[test]
fn go_tells_a_client_from_its_reply_and_from_a_namesake() {
    check_with_cart(
        r#"
//- go.mod
module shop.test
//- main.go
package main
import pb "shop.test/gen"
type till struct{ pb.UnimplementedCartServer }
func (*till) AddItem() {}
type plain struct{}
func (plain) GetTotal() {}
type page struct{ cart pb.CartClient }
type CartClient struct{}
func (CartClient) GetTotal() {}
func (p page) buy(own CartClient) {
    reply, _ := p.cart.AddItem(1)
    reply.GetTotal()
    own.GetTotal()
}
func main() {
    pb.RegisterCartServer(nil, &plain{})
    pb.NewCartClient(nil).GetTotal()
}"#,
        expect![[r#"
            RPC /shop.v1.Cart/AddItem main.go#till.AddItem takes Item gives Total for main.go:11
            RPC /shop.v1.Cart/GetTotal main.go#plain.GetTotal takes Empty gives Total for main.go:17
        "#]],
    );
}

#[test]
fn generated_code_is_no_handler_and_tells_versions_apart() {
    check_with_cart(
        r#"
//- proto/next/cart.proto
package shop.v2;
service Cart { rpc AddItem(Item) returns (Total); }
//- go.mod
module shop.test
//- gen/v2/cart_grpc.pb.go
package v2
type UnimplementedCartServer struct{}
func (UnimplementedCartServer) AddItem() {}
type CartClient interface{ AddItem() }
func NewCartClient() CartClient { return nil }
//- main.go
package main
import "shop.test/gen/v2"
import "other.test/api"
type till struct{ v2.UnimplementedCartServer }
func (till) AddItem() {}
func main() {
    v2.NewCartClient().AddItem()
    api.NewCartClient().AddItem()
}"#,
        expect![[r#"
            RPC /shop.v1.Cart/AddItem ? takes Item gives Total
            RPC /shop.v1.Cart/GetTotal ? takes Empty gives Total
            RPC /shop.v2.Cart/AddItem main.go#till.AddItem takes Item gives Total for main.go:7
            main.go:8 not followed: a service whose name several packages have
        "#]],
    );
}

#[test]
fn java_extends_a_base_and_calls_a_stub() {
    check_with_cart(
        "
//- src/main/java/shop/Till.java
package shop;
import shop.v1.CartGrpc.CartImplBase;
class Till extends CartImplBase {
    public void addItem(Item item, Observer reply) {}
}
//- src/main/java/shop/Page.java
package shop;
class Page {
    CartGrpc.CartBlockingStub cart;
    void buy() {
        cart.withDeadlineAfter(1).addItem(null).getTotal();
        CartGrpc.newFutureStub(null).getTotal(null);
    }
}",
        expect![[r#"
            RPC /shop.v1.Cart/AddItem src/main/java/shop/Till.java#Till.addItem takes Item gives Total for src/main/java/shop/Page.java:5
            RPC /shop.v1.Cart/GetTotal ? takes Empty gives Total for src/main/java/shop/Page.java:6
        "#]],
    );
}

#[test]
fn rust_implements_a_trait_of_included_code() {
    check_with_cart(
        r#"
//- Cargo.toml
[package]
name = "shop"
//- src/main.rs
mod pb { tonic::include_proto!("shop.v1"); }
use pb::cart_client::CartClient;
use pb::cart_server::Cart;
struct Till;
impl Cart for Till {
    async fn add_item(&self) {}
}
impl Till {
    fn get_total(&self) {}
}
struct Page { cart: std::sync::Mutex<CartClient<Channel>> }
async fn buy(page: Page) -> Result<(), ()> {
    let mut cart = CartClient::connect("").await?;
    cart.add_item(1).await?;
    page.cart.lock().unwrap().get_total(1);
}"#,
        expect![[r#"
            RPC /shop.v1.Cart/AddItem src/main.rs#Till.add_item takes Item gives Total for src/main.rs:14
            RPC /shop.v1.Cart/GetTotal ? takes Empty gives Total for src/main.rs:15
        "#]],
    );
}

#[test]
fn javascript_loads_a_description_or_imports_one() {
    check_with_cart(
        "
//- server.js
const grpc = require('@grpc/grpc-js');
const shop = grpc.loadPackageDefinition(definition).shop.v1;
function add(call, reply) {}
new grpc.Server().addService(shop.Cart.service, { addItem: add });
const cart = new shop.Cart('localhost:1');
cart.getTotal({});
//- page.ts
import { createClient, ConnectRouter } from '@connectrpc/connect';
import { Cart } from './gen/cart_pb';
const cart = createClient(Cart, transport);
cart.addItem({});
export default (router: ConnectRouter) => router.service(Cart, {
  async getTotal() {},
});
//- other.ts
import { Cart } from 'basket';
new Cart(1).addItem();",
        expect![[r#"
            RPC /shop.v1.Cart/AddItem server.js#add takes Item gives Total for page.ts:4
            RPC /shop.v1.Cart/GetTotal page.ts:6 takes Empty gives Total for server.js:6
        "#]],
    );
}

#[test]
fn nest_names_an_rpc_in_a_decorator_or_by_its_method() {
    check_with_cart(
        "
//- cart.ts
import { GrpcMethod } from '@nestjs/microservices';
class Till {
  @GrpcMethod('Cart', 'AddItem') add() {}
  @GrpcMethod() getTotal() {}
}
class Cart {
  @GrpcMethod() getTotal() {}
}",
        expect![[r#"
            RPC /shop.v1.Cart/AddItem cart.ts#Till.add takes Item gives Total
            RPC /shop.v1.Cart/GetTotal cart.ts#Cart.getTotal takes Empty gives Total
        "#]],
    );
}
