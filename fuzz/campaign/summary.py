"""A campaign at one moment: what `summary.json` says, and what the views and reports show."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path

from loopfuzz.fuzz.campaign.health import is_conclusive
from loopfuzz.fuzz.campaign.records import Fault
from loopfuzz.fuzz.campaign.tally import Tally
from loopfuzz.fuzz.triage.finding import Finding, rank, read_findings
from loopfuzz.ir.errors import InputError

FORMAT = 1
FILE = "summary.json"


@dataclass(frozen=True, slots=True)
class Summary:
    folder: Path
    target: str = ""
    version: str = ""
    seed: int | None = None
    seconds: float = 0.0
    tally: Tally = field(default_factory=Tally)
    findings: tuple[Finding, ...] = ()
    """The most serious first."""
    known: Mapping[str, str] = field(default_factory=dict)
    """By id, the findings that match one of the user's known ones."""
    unshrunk: int = 0
    """Ways of failing that were seen, but had not been made into findings when the campaign stopped."""
    faults: tuple[Fault, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def new_findings(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.id not in self.known)

    @property
    def failed(self) -> bool:
        return bool(self.new_findings or self.unshrunk)

    @property
    def answered(self) -> bool:
        return is_conclusive(self.tally)

    def write(self) -> None:
        data = {
            "format": FORMAT,
            "target": self.target,
            "version": self.version,
            "seed": self.seed,
            "seconds": round(self.seconds, 3),
            "findings": len(self.findings),
            "finding_ids": [finding.id for finding in self.findings],
            "known": self.known,
            "unshrunk": self.unshrunk,
            **self.tally.to_json(),
            "warnings": self.warnings,
            "fault_reports": [asdict(fault) for fault in self.faults],
        }
        draft = self.folder / f".{FILE}"
        draft.write_text(json.dumps(data, indent=2) + "\n", encoding="utf-8")
        draft.replace(self.folder / FILE)


def read_summary(folder: Path) -> Summary:
    """The campaign in `folder`, which may be running; or just the findings below it, if it holds no campaign."""
    path = folder / FILE
    if not path.exists():
        if findings := read_findings(folder):
            return Summary(folder, findings=tuple(sorted(findings, key=rank)))
        raise InputError("holds no campaign and no finding", str(folder))
    try:
        data = json.loads(path.read_bytes())
        if data["format"] != FORMAT:
            raise InputError(
                f"has format {data['format']}, and this loopfuzz reads format {FORMAT}", str(path)
            )
        known = data["known"]
        findings = read_findings(folder / "findings") if (folder / "findings").is_dir() else []
        return Summary(
            folder,
            **{key: data[key] for key in ("target", "version", "seed", "seconds")},
            tally=Tally.from_json(data),
            findings=tuple(sorted(findings, key=lambda finding: (finding.id in known, rank(finding)))),
            known=known,
            unshrunk=data["unshrunk"],
            faults=tuple(Fault(**fault) for fault in data["fault_reports"]),
            warnings=tuple(data["warnings"]),
        )
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"not a campaign's summary ({type(error).__name__}: {error})", str(path)) from None
