"""What `samples_in_background` starts."""

import django

django.setup()

from cies_app.standalone.demo.grades import grade_when_analysed  # noqa: E402
from cies_app.standalone.demo.hand_ins import hand_in_samples  # noqa: E402
from cies_app.standalone.demo.teaching import add_past_rounds, open_sample_round  # noqa: E402
from cies_app.standalone.demo.training import train_once  # noqa: E402
from cies_app.workers.runtime.parent_pipe import exit_with_parent  # noqa: E402

exit_with_parent()
hand_in_samples()
add_past_rounds()
grade_when_analysed()
train_once()
# Last, so that its raters see the class's released grades.
open_sample_round()
