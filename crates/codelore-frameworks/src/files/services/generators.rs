//! What the generators of gRPC and Connect call the things that they make for a service.

use heck::{ToLowerCamelCase, ToSnakeCase, ToUpperCamelCase};

/// The rules of one family of languages.
///
/// A pattern is the end of a dotted name. In it `{}` stands for the service, `{_}` for the service
/// in snake case, and a leading `*` for anything.
pub(super) struct Generators {
    pub(super) language: &'static str,
    /// How the names of generated files end. A namesake in any other file is the project's own.
    pub(super) files: &'static [&'static str],
    /// Names that only generated files have, for those that are named like any other.
    pub(super) signs: &'static [&'static str],
    /// What a server's type extends, implements or embeds.
    pub(super) bases: &'static [&'static str],
    /// The functions that are given a server.
    pub(super) registrars: &'static [&'static str],
    /// What stands for the service as a value, for `servers` and `clients_of`.
    pub(super) descriptions: &'static [&'static str],
    /// The methods that are given a description and then a server.
    pub(super) servers: &'static [&'static str],
    /// The decorators of NestJS, which name a service and an rpc, or else take those of the method.
    pub(super) decorators: &'static [&'static str],
    /// The types of clients, and the functions that make one.
    pub(super) clients: &'static [&'static str],
    /// The functions and types that make a client of a description.
    pub(super) clients_of: &'static [&'static str],
    /// The names that an rpc's method may have.
    pub(super) spellings: &'static [fn(&str) -> String],
}

const NONE: Generators = Generators {
    language: "",
    files: &[],
    signs: &[],
    bases: &[],
    registrars: &[],
    descriptions: &[],
    servers: &[],
    decorators: &[],
    clients: &[],
    clients_of: &[],
    spellings: &[],
};

pub(super) const ALL: [Generators; 5] = [
    Generators {
        language: "go",
        files: &[".pb.go", ".connect.go", ".pb.gw.go", ".twirp.go"],
        bases: &["Unimplemented{}Server", "Unsafe{}Server", "{}Server", "Unimplemented{}Handler"],
        registrars: &["Register{}Server", "Register{}HandlerServer", "New{}Handler"],
        clients: &["{}Client", "New{}Client"],
        spellings: &[str::to_owned, str::to_upper_camel_case],
        ..NONE
    },
    Generators {
        language: "java",
        files: &["Grpc.java"],
        bases: &["{}Grpc.{}ImplBase", "{}Grpc.AsyncService", "Mutiny{}Grpc.{}ImplBase"],
        clients: &["{}Grpc.*Stub", "Mutiny{}Grpc.*Stub"],
        spellings: &[with_small_start, str::to_lower_camel_case],
        ..NONE
    },
    Generators {
        language: "javascript",
        files: &["_pb.js", "_pb.ts", "_pb.d.ts", "_connect.js", "_connect.ts", "_connect.d.ts"],
        signs: &["protobufPackage", "stackIntercept"],
        bases: &["I{}Server", "{}Server", "{}Controller"],
        descriptions: &["{}", "{}.service", "{}Service", "{}Definition"],
        servers: &["addService", "service"],
        decorators: &["GrpcMethod", "GrpcStreamMethod", "GrpcStreamCall"],
        clients: &["{}Client", "{}PromiseClient", "{}ClientImpl"],
        clients_of: &[
            "createClient",
            "createPromiseClient",
            "createCallbackClient",
            "Client",
            "PromiseClient",
        ],
        spellings: &[with_small_start, str::to_lower_camel_case, str::to_owned],
        ..NONE
    },
    Generators {
        language: "python",
        files: &["_pb2_grpc.py", "_pb2_grpc.pyi", "_grpc.py", "_connect.py"],
        bases: &["*_pb2_grpc.{}Servicer", "*_grpc.{}Base", "*_connect.{}", "*_connect.{}Sync"],
        registrars: &["*_pb2_grpc.add_{}Servicer_to_server"],
        clients: &["*_grpc.{}Stub", "*_connect.{}Client", "*_connect.{}ClientSync"],
        spellings: &[str::to_owned, str::to_snake_case],
        ..NONE
    },
    Generators {
        language: "rust",
        signs: &["ProstCodec"],
        bases: &["{_}_server.{}"],
        clients: &["{_}_client.{}Client"],
        spellings: &[str::to_snake_case],
        ..NONE
    },
];

fn with_small_start(name: &str) -> String {
    let (first, rest) = name.split_at(name.ceil_char_boundary(1));
    first.to_lowercase() + rest
}

/// The names of a pattern for one service. Go and Rust spell the service in their own way.
pub(super) fn spelled(pattern: &str, service: &str) -> [Vec<String>; 2] {
    [service.to_owned(), service.to_upper_camel_case()].map(|name| {
        let filled = pattern.replace("{}", &name).replace("{_}", &service.to_snake_case());
        filled.split('.').map(str::to_owned).collect()
    })
}
