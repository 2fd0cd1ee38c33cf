from cies_app.models.assessments import Assessment, Decision, Grade, Grading
from cies_app.models.assignments import Accommodation, Assignment, CriteriaVersion, Extension
from cies_app.models.courses import Course
from cies_app.models.imports import Import, ImportEntry, StagedFile, StagedPiece
from cies_app.models.jobs import Job
from cies_app.models.learning import CourseModel, GroupMember, ModelReport, PastVideo, TrainingRun
from cies_app.models.operations.audit import AuditEntry
from cies_app.models.operations.notices import Notice, ReadingLanguage
from cies_app.models.operations.pending_deletions import Leftover
from cies_app.models.operations.rate_limits import RateCount
from cies_app.models.operations.sent_forms import SentForm
from cies_app.models.operations.usage import AnalysedTime, Turn
from cies_app.models.operations.workers import Worker
from cies_app.models.people.directory import ErasedAccount, Grant, LapsedSeat, OutsideAccount
from cies_app.models.people.invitations import AccountRequest, Invitation, UnconfirmedAddress
from cies_app.models.people.roster import Enrolment, StudentId, UnitMember
from cies_app.models.people.tokens import Token
from cies_app.models.practice import DeletedPracticeRun
from cies_app.models.review.appeals import Appeal
from cies_app.models.review.excusals import Excusal
from cies_app.models.review.marking import (
    Comment,
    Mark,
    MarkingEvent,
    SavedComment,
    ScoredComment,
    Visit,
)
from cies_app.models.review.points import KeptTick, PointFinding, PointStatus, Tick
from cies_app.models.review.queue_entries import QueueEntry, Tally
from cies_app.models.review.row_levels import RowLevel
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
    "Excusal",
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
    "KeptTick",
    "LapsedSeat",
    "Leftover",
    "Mark",
    "MarkingEvent",
    "ModelReport",
    "Notice",
    "OutsideAccount",
    "PastVideo",
    "PointFinding",
    "PointStatus",
    "QueueEntry",
    "RateCount",
    "RatingPool",
    "ReadingLanguage",
    "Round",
    "RowLevel",
    "SavedComment",
    "ScoredComment",
    "SentForm",
    "StagedFile",
    "StagedPiece",
    "StudentId",
    "Submission",
    "Tally",
    "TeachingUnit",
    "Tick",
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
