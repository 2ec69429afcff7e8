use expect_test::expect;

use crate::{check_entities, check_routes, check_settings, check_tasks};

const CONTROLLER: &str = r"
//- app/Http/PhotoController.php
<?php namespace App\Http;
class PhotoController {
    function index() {}
    function show() {}
    function update() {}
    function __invoke() {}
}
";

#[test]
fn laravel_joins_the_prefixes_of_groups_and_files() {
    let fixture = r#"
//- artisan
//- bootstrap/app.php
<?php use Illuminate\Foundation\Application;
return Application::configure(basePath: dirname(__DIR__))
    ->withRouting(web: __DIR__.'/../routes/web.php', api: __DIR__.'/../routes/api.php', health: '/up')->create();
//- routes/api.php
<?php use App\Http\PhotoController; use Illuminate\Support\Facades\Route;
Route::prefix('v1')->middleware(['auth', 'throttle:9'])->group(function () {
    Route::apiResource('categories.photos', PhotoController::class)->except(['store', 'destroy']);
    Route::controller(PhotoController::class)->group(fn() => Route::get('all', 'index')->can('view'));
});
Route::match(['put', 'post'], '/after', PhotoController::class);
//- routes/web.php
<?php use Illuminate\Support\Facades\Route;
Route::get('/', function () {});
if (config('shop.open')) Route::view('/shop', 'shop');
foreach (['new' => 'index', 'old' => 'show'] as $url => $method) Route::get("/$url", [App\Http\PhotoController::class, $method]);
Route::livewire('/magic');
require __DIR__.'/auth.php';
//- routes/auth.php
<?php Route::post('login', [Vendor\Login::class, 'store']);
//- routes/forgotten.php
<?php Route::get('lost', 'PhotoController@show');
"#;
    check_routes(
        &[fixture, CONTROLLER].concat(),
        expect![[r#"
        GET / routes/web.php:2 after web
        POST /api/after app/Http/PhotoController.php#PhotoController.__invoke after api
        PUT /api/after app/Http/PhotoController.php#PhotoController.__invoke after api
        GET /api/v1/all app/Http/PhotoController.php#PhotoController.index after api, auth, throttle:9, can:view
        GET /api/v1/categories/{category}/photos app/Http/PhotoController.php#PhotoController.index after api, auth, throttle:9
        GET /api/v1/categories/{category}/photos/{photo} app/Http/PhotoController.php#PhotoController.show after api, auth, throttle:9
        PATCH /api/v1/categories/{category}/photos/{photo} app/Http/PhotoController.php#PhotoController.update after api, auth, throttle:9
        PUT /api/v1/categories/{category}/photos/{photo} app/Http/PhotoController.php#PhotoController.update after api, auth, throttle:9
        POST /login Vendor.Login.store after web
        GET /new app/Http/PhotoController.php#PhotoController.index after web
        GET /old app/Http/PhotoController.php#PhotoController.show after web
        GET /shop Illuminate.Routing.Router.view if config('shop.open') after web
        GET /up Illuminate.Foundation.Application
        GET {?}/lost app/Http/PhotoController.php#PhotoController.show
        routes/web.php:5 not followed: the routes that `livewire` adds
    "#]],
    );
}

#[test]
fn a_provider_loads_routes_with_a_namespace() {
    let fixture = r"
//- artisan
//- app/Providers/RouteServiceProvider.php
<?php namespace App\Providers; use Illuminate\Support\Facades\Route;
class RouteServiceProvider extends \Illuminate\Support\ServiceProvider {
    protected $namespace = 'App\Http';
    function boot() {
        Route::group(['prefix' => 'admin', 'namespace' => $this->namespace], function () { require base_path('routes/admin.php'); });
        $this->loadRoutesFrom(__DIR__.'/../../routes/open.php');
    }
}
//- routes/admin.php
<?php Route::get('photos', 'PhotoController@index');
//- routes/open.php
<?php Route::get('photos', ['middleware' => 'guest', 'uses' => 'App\Http\PhotoController@show']);
";
    check_routes(
        &[fixture, CONTROLLER].concat(),
        expect![[r#"
        GET /admin/photos app/Http/PhotoController.php#PhotoController.index
        GET /photos app/Http/PhotoController.php#PhotoController.show after guest
    "#]],
    );
}

#[test]
fn a_model_has_the_columns_that_the_migrations_leave() {
    check_entities(
        r"
//- app/Base.php
<?php namespace App; use Illuminate\Database\Eloquent\Model;
class Base extends Model {}
//- app/Category.php
<?php namespace App;
class Category extends Base { function photos() { return $this->hasMany(Photo::class)->latest(); } }
//- app/Photo.php
<?php namespace App;
class Photo extends Base { protected $table = 'pictures'; }
//- app/work.php
<?php use App\Photo;
function newest() { return Photo::where('new', 1)->get(); }
function forget(Photo $photo) { $photo->delete(); }
//- database/migrations/2_change.php
<?php use Illuminate\Support\Facades\Schema;
return new class {
    function up() {
        Schema::table('pictures', function ($table) { $table->renameColumn('name', 'title'); $table->dropColumn(['old']); });
        Schema::drop('drafts');
    }
    function down() { Schema::drop('pictures'); }
};
//- database/migrations/1_create.php
<?php use Illuminate\Database\Schema\Blueprint; use Illuminate\Support\Facades\Schema;
return new class {
    function up() {
        Schema::create('categories', function (Blueprint $table) { $table->string('code')->primary(); });
        Schema::create('drafts', function (Blueprint $table) { $table->id(); });
        Schema::create('pictures', function (Blueprint $table) {
            $table->id();
            $table->string('name')->nullable();
            $table->text('old');
            $table->foreignId('category_id')->constrained();
            $table->index('name');
            $table->timestamps();
        });
    }
};
",
        expect![[r#"
            Category in categories app/Category.php:2
              code: string key
              photos -> many Photo
            Photo in pictures app/Photo.php:2
              id: id key
              title: string
              category_id: foreignId
              created_at: timestamps
              updated_at: timestamps
              read at app/work.php:2
              written at app/work.php:3
        "#]],
    );
}

#[test]
fn symfony_joins_attributes_to_the_file_that_loads_them() {
    check_routes(
        r"
//- config/routes.yaml
controllers:
  resource: {path: ../src/Controller/, namespace: App\Controller}
  type: attribute
  prefix: /shop
ping:
  path: /ping
  controller: App\Controller\CartController::ping
  methods: GET|HEAD
bundle:
  resource: '@OtherBundle/routes.xml'
//- src/Controller/CartController.php
<?php namespace App\Controller;
use Symfony\Component\HttpFoundation\Request;
use Symfony\Component\Routing\Attribute\Route;
use Symfony\Component\Security\Http\Attribute\IsGranted;
#[Route(self::BASE), IsGranted('ROLE_USER')]
class CartController {
    const BASE = '/cart';
    #[Route('/{id}', methods: ['GET', Request::METHOD_PUT])]
    function item() {}
    #[Route(path: ['en' => '/pay', 'nl' => '/betaal'])]
    function pay() {}
    /** @Route('/old') */
    function old() {}
    function ping() {}
}
#[Route('/one')]
class OneController { function __invoke() {} }
",
        expect![[r#"
            GET /ping src/Controller/CartController.php#CartController.ping
            HEAD /ping src/Controller/CartController.php#CartController.ping
            ANY /shop/cart/betaal src/Controller/CartController.php#CartController.pay after IsGranted(ROLE_USER)
            ANY /shop/cart/pay src/Controller/CartController.php#CartController.pay after IsGranted(ROLE_USER)
            GET /shop/cart/{id} src/Controller/CartController.php#CartController.item after IsGranted(ROLE_USER)
            PUT /shop/cart/{id} src/Controller/CartController.php#CartController.item after IsGranted(ROLE_USER)
            ANY /shop/one src/Controller/CartController.php#OneController.__invoke
            src/Controller/CartController.php:13 not followed: a route that a doc comment declares
            config/routes.yaml:9 not followed: the routes of a bundle or a loader
        "#]],
    );
}

#[test]
fn doctrine_maps_by_attributes() {
    check_entities(
        r"
//- src/Entities.php
<?php namespace App; use Doctrine\ORM\Mapping as ORM;
trait HasId { #[ORM\Id, ORM\Column] private int $id; }
#[ORM\Entity, ORM\Table(name: '`order`')]
class Order {
    use HasId;
    #[ORM\OneToMany(targetEntity: Line::class)] private $lines;
    private $cache;
    function __construct(#[ORM\Column(name: 'made_at')] private \DateTime $made) {}
}
#[ORM\Entity]
class Line { #[ORM\ManyToOne] private ?Order $order; }
/** @ORM\Entity */
class Old {}
",
        expect![[r#"
            Line src/Entities.php:11
              order: ?Order
              order -> Order
            Order in order src/Entities.php:4
              id: int key
              lines: ?
              made: \DateTime in made_at
              lines -> many Line
            src/Entities.php:13 not followed: an entity that a doc comment maps
        "#]],
    );
}

#[test]
fn variables_are_read_in_code_and_in_placeholders() {
    check_settings(
        r"
//- config/bundles.php
<?php return [];
//- config/packages/mail.yaml
mailer:
  port: '%env(int:MAIL_PORT)%'
  # user: '%env(UNUSED)%'
//- config/app.php
<?php namespace App;
return ['name' => env('APP_NAME', 'Shop'), 'home' => \getenv('HOME_URL') ?: '/', 'mode' => $_ENV['MODE'] ?? 'live'];
",
        expect![[r#"
            Env APP_NAME = "Shop" config/app.php:2
            Env HOME_URL = "/" config/app.php:2
            Env MAIL_PORT config/packages/mail.yaml:2
            Env MODE = "live" config/app.php:2
        "#]],
    );
}

#[test]
fn commands_and_scripts_are_tasks() {
    check_tasks(
        r#"
//- artisan
//- composer.json
{"scripts": {"test": ["@php artisan test"], "post-install-cmd": "@php setup.php"}}
//- app/Send.php
<?php use Illuminate\Console\Command;
class Send extends Command {
    protected $signature = 'mail:send {user}';
    protected $description = 'Sends the mail';
    function handle() {}
}
"#,
        expect![[r#"
            Test test composer.json:1 $ composer run test # @php artisan test
            Program artisan mail:send app/Send.php:2 $ php artisan mail:send runs app/Send.php#Send.handle # Sends the mail
        "#]],
    );
}

#[test]
fn what_has_no_rule_is_named() {
    check_routes(
        r"
//- index.php
<?php use Slim\Factory\AppFactory;
AppFactory::create()->get('/', 'home');
//- page.php
<?php echo $_GET['name'];
",
        expect![[r#"
            index.php:1 no rule for Slim
            page.php:1 not followed: a page that reads its request by itself
        "#]],
    );
}

#[test]
fn a_model_is_found_however_it_names_its_base_and_its_table() {
    check_entities(
        r"
//- app/Models.php
<?php namespace App;
class User extends \Illuminate\Database\Eloquent\Model {}
class Staff extends User {}
class Log extends User { function getTable() { return 'journal'; } }
class RoleUser extends \Illuminate\Database\Eloquent\Relations\Pivot {}
",
        expect![[r#"
            Log in journal app/Models.php:4
            RoleUser in role_user app/Models.php:5
            Staff in staff app/Models.php:3
            User in users app/Models.php:2
        "#]],
    );
}
