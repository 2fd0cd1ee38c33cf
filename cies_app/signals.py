"""What a host, and the parts of CIES, can listen to."""

from django.dispatch import Signal

# With `submission` and `decision`, also for each correction, and when a teacher's change to a
# hand-in makes an earlier release the student's grade again. It is sent inside the transaction:
# what a receiver writes is committed with it, and its exception undoes the release.
grade_released = Signal()

# With `assignment_id`, `student_id` and `submission`, whose `decision` is now that student's grade.
# `submission` is None once a teacher has taken the grade back. It is sent inside the transaction
# of whatever changed the grade or its level's value, but not when work is deleted.
grade_changed = Signal()

# With `submission`, inside the transaction that stores a new assessment of it.
assessed = Signal()

# Sent every few seconds in each worker, on any number of machines at once, for periodic tasks.
housekeeping = Signal()

# With `unit` and `student`, inside the transaction that erases their data and before any goes.
student_erased = Signal()
