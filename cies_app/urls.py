app_name = "cies"

urlpatterns: list = []
