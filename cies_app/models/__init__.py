from cies_app.models import appeals, directory, notices, operations, practice, standing, tokens  # noqa: F401
from cies_app.models.assessments import Assessment, Decision, Grade
from cies_app.models.assignments import Accommodation, Assignment, CriteriaVersion, Extension
from cies_app.models.audit import AuditEntry
from cies_app.models.courses import Course
from cies_app.models.imports import Import, ImportEntry, StagedFile, StagedPiece
from cies_app.models.jobs import Job
from cies_app.models.learning import CourseModel
from cies_app.models.marking import Comment, Mark
from cies_app.models.roster import Enrolment, Invitation, UnitMember
from cies_app.models.submissions import ForbiddenChange, Submission, Verdict
from cies_app.models.teaching import (
    Appraisal,
    Ballot,
    Evaluation,
    Group,
    IndexVersion,
    RatingPool,
    Round,
)
from cies_app.models.units import TeachingUnit
from cies_app.models.uploads import Upload
from cies_app.models.usage import AnalysedTime, Turn

__all__ = [
    "Accommodation",
    "AnalysedTime",
    "Appraisal",
    "Assessment",
    "Assignment",
    "AuditEntry",
    "Ballot",
    "Comment",
    "Course",
    "CourseModel",
    "CriteriaVersion",
    "Decision",
    "Enrolment",
    "Evaluation",
    "Extension",
    "ForbiddenChange",
    "Grade",
    "Group",
    "Import",
    "ImportEntry",
    "IndexVersion",
    "Invitation",
    "Job",
    "Mark",
    "RatingPool",
    "Round",
    "StagedFile",
    "StagedPiece",
    "Submission",
    "TeachingUnit",
    "Turn",
    "UnitMember",
    "Upload",
    "Verdict",
]
