from django.contrib.auth import get_user_model

from cies_app.adapter import Adapter


class NoCourses(Adapter):
    def seats_of(self, user):
        return []

    def students_in(self, course_key):
        return get_user_model().objects.none()
