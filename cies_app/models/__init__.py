from cies_app.models.assessments import Assessment, Decision, Grade
from cies_app.models.assignments import Assignment, CriteriaVersion
from cies_app.models.courses import Course, CourseModel, TeachingUnit
from cies_app.models.jobs import Job
from cies_app.models.roster import Enrolment, Invitation, UnitMember
from cies_app.models.submissions import ForbiddenChange, Submission, Verdict

__all__ = [
    "Assessment",
    "Assignment",
    "Course",
    "CourseModel",
    "CriteriaVersion",
    "Decision",
    "Enrolment",
    "ForbiddenChange",
    "Grade",
    "Invitation",
    "Job",
    "Submission",
    "TeachingUnit",
    "UnitMember",
    "Verdict",
]
