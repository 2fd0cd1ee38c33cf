"""What differs between platforms. Moodle's and Canvas's ways are taken from their source code."""

from dataclasses import dataclass
from datetime import UTC, datetime

from tests.cies_app.lti.launching import STUDENT, TEACHER, TOOL

VOCABULARY = "http://purl.imsglobal.org/vocab/"
ASSISTANT = VOCABULARY + "lis/v2/membership/Instructor#TeachingAssistant"
CANVAS = "https://canvas.instructure.com/lti/"


class Refused(Exception):
    """With a status and a body."""


def _second(score):
    return int(datetime.fromisoformat(score["timestamp"]).timestamp())


class Plain:
    """The standard alone, but it stamps as strictly as Moodle."""

    family = "plain"
    launch_seconds = float("inf")

    def __init__(self, lms):
        self.lms = lms
        # By subject, the platform's own name for their role.
        self.people = {}

    def roster(self):
        return self.lms.members

    def expand(self, variable, message):
        return variable

    def take_score(self, column, score):
        for held_in, held in self.lms.scores:
            is_same = (held_in, held["userId"]) == (column, score["userId"])
            if is_same and _second(held) >= _second(score):
                raise Refused(409, {})

    def configuration(self):
        return {}

    def register(self, tool):
        """What it adds to the tool's configuration."""
        return {}


class Moodle(Plain):
    family = "moodle"
    # Of each role: at a launch, which asks for mod/lti:manage, and in the roster, which asks for
    # moodle/course:manageactivities. A manager is not enrolled.
    ROLES = {
        "editingteacher": (TEACHER, "Instructor"),
        "teacher": (TEACHER, "Learner"),
        "student": (STUDENT, "Learner"),
        "manager": (TEACHER, None),
    }

    def roles_at_launch(self, subject):
        return [self.ROLES[self.people[subject]][0]]

    def roster(self):
        return [
            {"status": "Active", "user_id": subject, "name": subject.title(), "roles": [listed]}
            for subject, role in self.people.items()
            if (listed := self.ROLES[role][1])
        ]

    def take_score(self, column, score):
        if self.people.get(score["userId"]) != "student":
            reason = f'Incorrect score received{{"userId": "{score["userId"]}"}}'
            raise Refused(400, {"status": 400, "reason": reason})
        super().take_score(column, score)

    def register(self, tool):
        assert {"client_name", "initiate_login_uri", "jwks_uri"} <= tool.keys()
        return {"deployment_id": "7"}


@dataclass
class Cell:
    """One student's submission to one assignment in Canvas."""

    attempts: int = 0
    submitted_at: datetime | None = None
    grade: object = None


class Canvas(Plain):
    family = "canvas"
    launch_seconds = 300
    ROLES = {
        "teacher": [TEACHER],
        "ta": [ASSISTANT, TEACHER],
        "student": [STUDENT],
        "student_view": [STUDENT, VOCABULARY + "lti/system/person#TestUser"],
    }

    def __init__(self, lms):
        super().__init__(lms)
        self.concluded, self.published = False, True
        self.allowed_attempts, self.is_pass_fail = None, False
        self.due_at, self.overrides, self.cells = None, {}, {}

    def roles_at_launch(self, subject):
        enrolled = [] if self.concluded else self.ROLES.get(self.people.get(subject), [])
        return [*enrolled, VOCABULARY + "lis/v2/system/person#User"]

    def roster(self):
        return [
            {"status": "Active", "user_id": key, "name": key.title(), "roles": self.ROLES[role]}
            for key, role in self.people.items()
            if not self.concluded
        ]

    def due_for(self, subject):
        return self.overrides.get(subject, self.due_at)

    def expand(self, variable, message):
        dates = [self.due_for(key) for key, role in self.people.items() if role == "student"]
        if variable == "$Canvas.assignment.allDueAts.iso8601":
            return ",".join(f"{d:%Y-%m-%dT%H:%M:%SZ}" if d else "" for d in dict.fromkeys(dates))
        # A teacher gets the latest of them all.
        own = [self.due_for(message["sub"])]
        if self.people[message["sub"]] != "student":
            own += dates
        if variable == "$ResourceLink.submission.endDateTime" and all(own):
            return max(own).isoformat(timespec="milliseconds")
        return variable

    def is_late(self, column, subject):
        submitted_at = self.cells[column, subject].submitted_at
        return submitted_at is not None and submitted_at > self.due_for(subject)

    def take_score(self, column, score):
        cell = self.cells.setdefault((column, score["userId"]), Cell())
        is_new = score.get(CANVAS + "submission", {}).get("new_submission", True)
        for is_wrong, message in (
            (self.concluded, "This course has concluded."),
            (score["userId"] not in self.people, "User not found in course or is not a student"),
            (not self.published, "This assignment is still <unpublished>"),
            (is_new and cell.attempts == self.allowed_attempts, "No attempt is left"),
        ):
            if is_wrong:
                raise Refused(422, {"errors": {"type": "unprocessable_entity", "message": message}})
        if is_new and score["activityProgress"] != "Initialized":
            time = score.get("submission", {}).get("submittedAt")
            cell.submitted_at = datetime.fromisoformat(time) if time else datetime.now(UTC)
            cell.attempts += 1
        if "scoreGiven" not in score:
            cell.grade = None
        elif self.is_pass_fail:
            cell.grade = "complete" if score["scoreGiven"] > 0 else "incomplete"
        else:
            most = self.lms.columns[column].get("scoreMaximum", 100)
            cell.grade = score["scoreGiven"] * most / score["scoreMaximum"]

    def configuration(self):
        return {"authorization_server": self.lms.url.removeprefix("http://")}

    def register(self, tool):
        """It names no deployment, since nobody has installed the tool yet."""
        assert {"client_credentials", "implicit"} <= set(tool["grant_types"])
        assert tool[TOOL][CANVAS + "privacy_level"] == "public"
        assert CANVAS + "assignment_selection" in tool[TOOL]["messages"][0]["placements"]
        return {}
