from django import template

from cies_app.services.hand_in import recording_limits

register = template.Library()
register.simple_tag(recording_limits)
