from tests.hosts.campus.models import Module, Person, Registration
from tests.visitor import PASSWORD


def enrol_everyone():
    physics = Module.objects.create(code="PHY101", title="Mechanics")
    poetry = Module.objects.create(code="LIT200", title="Poetry")
    for name, module, lectures in [
        ("lecturer", physics, True),
        ("learner", physics, False),
        ("poet", poetry, True),
    ]:
        person = Person(email=f"{name}@campus.example", known_as=f"The {name}")
        person.set_password(PASSWORD)
        person.save()
        Registration.objects.create(person=person, module=module, lectures=lectures)
