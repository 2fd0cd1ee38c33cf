"""What the desk shows of the school's language model."""

from django import template

from cies_app.conf import setting

register = template.Library()


@register.simple_tag
def has_language_model() -> bool:
    return bool(setting("LLM"))
