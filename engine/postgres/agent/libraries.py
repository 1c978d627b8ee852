"""Which preloaded libraries the data needs. Without one, an extension may give wrong answers and no error.

Run as a program, this takes the step that its argument names, for a Job that fills a member from elsewhere.
"""

import json
import re
import sys
from collections.abc import Iterable
from pathlib import Path

import member
import program
import psql
import settings

SETTING = "shared_preload_libraries"
# What the server that the data comes from may have preloaded, until someone has checked that the data can do without.
INHERITED = member.beside_data("libraries")
# An extension's functions may be in another file than the one that is preloaded, so its name counts too.
USED = """SELECT extname::text FROM pg_extension UNION SELECT probin FROM pg_proc WHERE probin IS NOT NULL"""
# Patroni writes postgresql.conf from spec.config. It overrides the data's own file, and ALTER SYSTEM overrides both.
FILES = f"""SELECT coalesce(json_object_agg(sourcefile ~ '/postgresql.auto.conf$', setting ORDER BY seqno), '{{}}')
  FROM pg_file_settings WHERE name = '{SETTING}' AND sourcefile !~ '/postgresql.conf$'"""


def split(setting: str) -> list[str]:
    return [library.strip(' "') for library in setting.split(",") if library.strip(' "')]


def bare(library: str) -> str:
    return Path(library).name.removesuffix(".so")


def lacking(libraries: Iterable[str], among: Iterable[str]) -> list[str]:
    there = set(map(bare, among))
    return list({bare(library): library for library in libraries if bare(library) not in there}.values())


def set_in(*files: Path) -> list[str]:
    """Return the last value in some files. PostgreSQL cannot be asked, since they may include others that are gone."""
    text = "\n".join(file.read_text(errors="replace") for file in files if file.is_file())
    values = re.findall(rf"(?mi)^[ \t]*{SETTING}[ \t=]+(?:'([^']*)'|([^\s#]+))", text)
    return split("".join(values[-1])) if values else []


def wanted(own: list[str]) -> list[str]:
    """Return what spec.config asks for, or else the data's own value, which initdb took from the image."""
    return split(settings.parameters()[SETTING]) if SETTING in settings.parameters() else own


def wanted_here() -> list[str]:
    base = member.DATA / "postgresql.base.conf"
    return wanted(set_in(base if base.exists() else member.DATA / "postgresql.conf"))


def former_here() -> list[str]:
    return set_in(member.DATA / "postgresql.base.conf", member.DATA / "postgresql.conf") + set_in(INHERITED)


def can_load(library: str) -> bool:
    try:
        program.run(str(member.FILES / "probe.sh"), f"{SETTING}={library}", stdin="SELECT", timeout=600)
    except OSError as error:
        # Any other objection is left to the real server, which makes it aloud.
        return not re.search("could not (access file|load library)", str(error))
    return True


def refuse_to_leave_out(libraries: list[str], **server: str) -> None:
    if not libraries:
        return
    for database in psql.databases(**server):
        used = set(map(bare, psql.query(USED, dbname=database, **server).splitlines()))
        if needed := [library for library in libraries if bare(library) in used]:
            raise program.Refusal(
                f"the database {psql.name(database)} has an extension that needs {', '.join(needed)} preloaded: "
                f"list that in {SETTING} of spec.config, with an image that has it, for as long as the extension exists"
            )


def check_change(stored: dict[str, str], **server: str) -> None:
    """Refuse to replace the stored settings with ones that lack a library which a running server's data needs."""
    values = json.loads(psql.query(FILES, **server))
    own, is_overridden = values.get("false", ""), "true" in values
    if not is_overridden:
        refuse_to_leave_out(lacking(split(stored.get(SETTING, own)), wanted(split(own))), **server)


def remember() -> None:
    """Note what the files of another server preload, before they are deleted."""
    files = [*member.DATA.glob("*.conf"), *member.DATA.glob("conf.d/*.conf")]
    # What Patroni has overridden was not loaded.
    if set_in(member.DATA / "postgresql.conf"):
        files = [file for file in files if file.name != "postgresql.base.conf"]
    INHERITED.write_text(f"{SETTING} = '{','.join(library for file in files for library in set_in(file))}'\n")


def check_inherited() -> None:
    refuse_to_leave_out(lacking(set_in(INHERITED), split(psql.query(f"SHOW {SETTING}"))))
    INHERITED.unlink(missing_ok=True)


if __name__ == "__main__":
    program.main({"remember": remember, "check": check_inherited}[sys.argv[1]])
