from cies_app.models.assessments import Assessment, Decision, Grade
from cies_app.models.assignments import Assignment, CriteriaVersion, Extension
from cies_app.models.courses import Course, CourseModel, TeachingUnit
from cies_app.models.imports import Import, ImportEntry, StagedFile, StagedPiece
from cies_app.models.jobs import Job
from cies_app.models.roster import Enrolment, Invitation, UnitMember
from cies_app.models.submissions import ForbiddenChange, Submission, Verdict
from cies_app.models.uploads import Upload

__all__ = [
    "Assessment",
    "Assignment",
    "Course",
    "CourseModel",
    "CriteriaVersion",
    "Decision",
    "Enrolment",
    "Extension",
    "ForbiddenChange",
    "Grade",
    "Import",
    "ImportEntry",
    "Invitation",
    "Job",
    "StagedFile",
    "StagedPiece",
    "Submission",
    "TeachingUnit",
    "UnitMember",
    "Upload",
    "Verdict",
]
