from cies_app.models.appeals import Appeal
from cies_app.models.assessments import Assessment, Decision, Grade, Grading
from cies_app.models.assignments import Accommodation, Assignment, CriteriaVersion, Extension
from cies_app.models.audit import AuditEntry
from cies_app.models.courses import Course
from cies_app.models.directory import ErasedAccount, Grant, LapsedSeat, OutsideAccount
from cies_app.models.imports import Import, ImportEntry, StagedFile, StagedPiece
from cies_app.models.invitations import AccountRequest, Invitation, UnconfirmedAddress
from cies_app.models.jobs import Job
from cies_app.models.learning import CourseModel, GroupMember, ModelReport, PastVideo, TrainingRun
from cies_app.models.leftovers import Leftover
from cies_app.models.marking import Comment, Mark, MarkingEvent, SavedComment, Visit
from cies_app.models.notices import Notice, ReadingLanguage
from cies_app.models.operations import Worker
from cies_app.models.practice import DeletedPracticeRun
from cies_app.models.rates import RateCount
from cies_app.models.roster import Enrolment, StudentId, UnitMember
from cies_app.models.sent_forms import SentForm
from cies_app.models.standing import Standing, Tally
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
from cies_app.models.tokens import Token
from cies_app.models.units import TeachingUnit
from cies_app.models.uploads import Upload
from cies_app.models.usage import AnalysedTime, Turn

__all__ = [
    "Accommodation",
    "AccountRequest",
    "AnalysedTime",
    "Appeal",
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
    "DeletedPracticeRun",
    "Enrolment",
    "ErasedAccount",
    "Evaluation",
    "Extension",
    "ForbiddenChange",
    "Grade",
    "Grading",
    "Grant",
    "Group",
    "GroupMember",
    "Import",
    "ImportEntry",
    "IndexVersion",
    "Invitation",
    "Job",
    "LapsedSeat",
    "Leftover",
    "Mark",
    "MarkingEvent",
    "ModelReport",
    "Notice",
    "OutsideAccount",
    "PastVideo",
    "RateCount",
    "RatingPool",
    "ReadingLanguage",
    "Round",
    "SavedComment",
    "SentForm",
    "StagedFile",
    "StagedPiece",
    "Standing",
    "StudentId",
    "Submission",
    "Tally",
    "TeachingUnit",
    "Token",
    "TrainingRun",
    "Turn",
    "UnconfirmedAddress",
    "UnitMember",
    "Upload",
    "Verdict",
    "Visit",
    "Worker",
]
