//! Django and its REST framework.

use expect_test::expect;

use crate::{check_entities, check_routes, check_settings, check_tasks};

#[test]
fn patterns_are_followed_from_the_root_through_each_form_of_include() {
    check_routes(
        r#"
//- site/__init__.py
//- site/settings.py
ROOT_URLCONF = "site.urls"
STAFF_URL = "staff/"
//- site/urls.py
from django.conf import settings
from django.conf.urls.i18n import i18n_patterns
from django.contrib import admin
from django.contrib.auth.decorators import login_required
from django.urls import include, path, re_path
from django.views.generic import TemplateView
from shop import extra, views
urlpatterns = [
    path("shop/", include("shop.urls")),
    path("more/", include(extra)),
    path("a/", include([path("b/", include(([path("c/", views.home)], "inner")))])),
    re_path(r"^feed\.xml/(?P<year>[0-9]{4})$", login_required(views.Feed.as_view())),
    path(settings.STAFF_URL, admin.site.urls),
] + i18n_patterns(path("about/", TemplateView.as_view()))
if settings.DEBUG:
    urlpatterns += [path("debug/", views.home)]
//- shop/__init__.py
//- shop/urls.py
from django.urls import path
from . import views
app_name = "shop"
urlpatterns = [path("", views.home, name="home"), path("<int:pk>/", views.Cart.as_view(), name="cart")]
//- shop/extra.py
from django.urls import path
from . import views
urlpatterns = [path(name, views.home) for name in ("x", "y")]
//- shop/unused.py
from django.urls import path
from os import path as namesake
from . import views
urlpatterns = [path("lost/", views.home)]
namesake("no/", views.home)
//- shop/views.py
from django.contrib.auth.decorators import permission_required
from django.contrib.auth.mixins import LoginRequiredMixin
from django.utils.decorators import method_decorator
from django.views import View
from django.views.decorators.cache import never_cache
@permission_required("shop.view")
def home(request): ...
@method_decorator(never_cache, name="dispatch")
class Cart(LoginRequiredMixin, View): ...
class Feed(View):
    @classmethod
    def as_view(cls): return super().as_view()
//- tests/test_shop.py
from django.test import TestCase
from django.urls import reverse
class Shop(TestCase):
    def setUp(self):
        self.url = "/a/b/c/"
    def test_all(self):
        self.client.get(self.url)
        self.client.post(reverse("shop:cart", args=[1]) + "?a=1")
        self.client.get(reverse("home"))
//- tests/test_plain.py
def test_more(client):
    client.get("/more/x")
"#,
        expect![[r#"
            ANY /<language>/about/ django.views.generic.TemplateView
            ANY /a/b/c/ shop/views.py#home after permission_required for tests/test_shop.py:7
            ANY /debug/ shop/views.py#home if settings.DEBUG after permission_required
            ANY /feed.xml/(?P<year>[0-9]{4}) shop/views.py#Feed after login_required
            ANY /more/x shop/views.py#home after permission_required for tests/test_plain.py:2
            ANY /more/y shop/views.py#home after permission_required
            ANY /shop/ shop/views.py#home after permission_required
            ANY /shop/<int:pk>/ shop/views.py#Cart after never_cache, LoginRequiredMixin for tests/test_shop.py:8
            ANY {?}/lost/ shop/views.py#home after permission_required
            site/urls.py:13 not followed: the routes of `django.contrib.admin.site.urls` below `/staff/`
        "#]],
    );
}

#[test]
fn a_router_gives_a_route_for_each_action_of_a_view_set() {
    check_routes(
        r#"
//- settings.py
ROOT_URLCONF = "urls"
REST_FRAMEWORK = {"DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"]}
//- routing.py
from rest_framework.routers import SimpleRouter
class Plain(SimpleRouter):
    def __init__(self): super().__init__(trailing_slash=False)
//- other.py
from routing import Plain
import views
router = Plain()
router.register("tags", views.Tags, "tag")
//- urls.py
from django.urls import include, path
from rest_framework import routers
from rest_framework_nested.routers import NestedSimpleRouter
import other, views
router = routers.DefaultRouter()
router.register(r"cats", views.Cats, basename="cat")
toys = NestedSimpleRouter(router, "cats", lookup="cat")
toys.register("toys", views.Tags)
urlpatterns = [
    path("api/", include(router.urls + toys.urls)),
    path("v2/", include(other.router.urls)),
    path("first/", views.Tags.as_view({"get": "list"})),
    path("ping/", views.ping),
]
//- views.py
from rest_framework import mixins, permissions, viewsets
from rest_framework.decorators import action, api_view, permission_classes
class CatSerializer: ...
class Cats(viewsets.ModelViewSet):
    serializer_class = CatSerializer
    lookup_field = "name"
    http_method_names = ["get", "post", "delete"]
    @action(detail=True, methods=["post"], url_path="feed-me", permission_classes=[permissions.IsAdminUser])
    def feed(self, request, name): ...
    @feed.mapping.delete
    def starve(self, request, name): ...
class Tags(mixins.ListModelMixin, viewsets.GenericViewSet):
    permission_classes = []
@api_view(["GET"])
@permission_classes([permissions.AllowAny])
def ping(request): ...
//- tests/test_api.py
from rest_framework.test import APITestCase
from django.urls import reverse
class Api(APITestCase):
    def test_all(self):
        self.client.post(reverse("cat-list"))
        self.client.delete(f"/api/cats/{input()}/")
"#,
        expect![[r#"
            GET /api/cats/ views.py#Cats gives list[CatSerializer] after IsAuthenticated
            POST /api/cats/ views.py#Cats takes CatSerializer gives CatSerializer after IsAuthenticated for tests/test_api.py:5
            GET /api/cats/<cat_name>/toys/ views.py#Tags
            DELETE /api/cats/<name>/ views.py#Cats after IsAuthenticated for tests/test_api.py:6
            GET /api/cats/<name>/ views.py#Cats gives CatSerializer after IsAuthenticated
            DELETE /api/cats/<name>/feed-me/ views.py#Cats.starve after permissions.IsAdminUser
            POST /api/cats/<name>/feed-me/ views.py#Cats.feed after permissions.IsAdminUser
            GET /first/ views.py#Tags
            ANY /ping/ views.py#ping after permissions.AllowAny
            GET /v2/tags views.py#Tags
        "#]],
    );
}

#[test]
fn a_model_has_the_fields_of_its_bases() {
    check_entities(
        r#"
//- settings.py
INSTALLED_APPS = ["shop"]
AUTH_USER_MODEL = "shop.Member"
//- shop/__init__.py
//- shop/apps.py
from django.apps import AppConfig
class Shop(AppConfig):
    label = "store"
//- shop/models.py
from django.conf import settings
from django.contrib.auth.models import AbstractUser
from django.db import models
class Money(models.DecimalField): ...
class Dated(models.Model):
    made = models.DateTimeField(db_column="made_at")
    class Meta:
        abstract = True
class Member(AbstractUser): ...
class Item(Dated):
    code = models.CharField(primary_key=True)
    price = Money()
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
    parts = models.ManyToManyField("self")
    objects = models.Manager()
    class Meta:
        db_table = "items"
class Cheap(Item):
    class Meta:
        proxy = True
class Review(Dated):
    item = models.OneToOneField("store.item", models.CASCADE)
class Total(models.Func):
    output_field = models.IntegerField()
//- shop/views.py
from .models import Cheap, Item, Review
def show(review: Review, options):
    Item.objects.filter(price=1).first()
    Cheap.objects.filter(price=0).delete()
    review.save()
    options.get("a")
"#,
        expect![[r#"
            Item in items shop/models.py:10
              made: DateTimeField in made_at
              code: CharField key
              price: Money
              owner: ForeignKey in owner_id
              owner -> Member
              parts -> many Item
              read at shop/views.py:3
              written at shop/views.py:4
            Member in store_member shop/models.py:9
              id: ? key
            Review in store_review shop/models.py:21
              id: ? key
              made: DateTimeField in made_at
              item: OneToOneField in item_id
              item -> Item
              written at shop/views.py:5
        "#]],
    );
}

#[test]
fn settings_and_management_commands() {
    let fixture = r#"
//- manage.py
//- conf/__init__.py
//- conf/base.py
import environ
env = environ.Env(DEBUG=(bool, False))
INSTALLED_APPS = ["shop"]
PAGE_SIZE = env.int("SHOP_PAGE_SIZE", 20)
DATABASE = env.db()
helper = 1
//- conf/live.py
from .base import *
HOSTS = ["shop.example"]
//- shop/views.py
from django.conf import settings
def show(other):
    return settings.HOSTS, getattr(settings, "THEME", "dark"), other.NOT_ONE
//- shop/management/commands/restock.py
from django.core.management.base import BaseCommand
class Command(BaseCommand):
    help = "Fills the shelves."
    def add_arguments(self, parser):
        parser.add_argument("-n", "--count", default=3, help="How many.")
    def handle(self, **options): ...
//- shop/management/commands/_shared.py
"#;
    check_settings(
        fixture,
        expect![[r#"
        Env DATABASE_URL conf/base.py:5
        Env DEBUG = "False" conf/base.py:2
        Env SHOP_PAGE_SIZE = "20" conf/base.py:4
        Config DATABASE conf/base.py:5
        Config HOSTS = "[shop.example]" conf/live.py:2 and shop/views.py:3
        Config INSTALLED_APPS = "[shop]" conf/base.py:3
        Config PAGE_SIZE conf/base.py:4
        Config THEME = "dark" shop/views.py:3
        Flag --count = "3" shop/management/commands/restock.py:5 # How many.
    "#]],
    );
    check_tasks(
        fixture,
        expect![[r#"
        Program manage.py restock shop/management/commands/restock.py:2 $ python manage.py restock runs shop/management/commands/restock.py#Command.handle # Fills the shelves.
    "#]],
    );
}
