#!/usr/bin/env python3
"""Writes the man page and the shell completions from `recheck --help`.

usage: describe_cli.py RECHECK FOLDER
"""

import re
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

TEMPLATES = Path(__file__).resolve().parent / "shell"


@dataclass
class Option:
    names: list[str]
    # What stands for the value, such as DIR; empty for a flag.
    value: str
    choices: list[str]
    text: str


@dataclass
class Command:
    # Empty for recheck itself.
    name: str
    summary: str
    options: list[Option]


def output_of(*words: str) -> str:
    return subprocess.check_output(words, text=True)


def parse_option(entry: str) -> Option:
    """Takes both layouts of CLI11: `-j,--jobs N` and `-j,   --jobs N`."""
    usage, *lines = re.split(r"(?<=[^,\s]) {2,}|\s*\n\s*", entry.strip())
    found = re.match(r"((?:-[\w-]+,?\s*)+)(\[?[A-Z][A-Z/]*\b\]?)?(.*)", usage)
    assert found, entry
    text = " ".join(" ".join(lines).split())
    if not text:
        # A long name leaves only one space before the description.
        text = found[3].lstrip(". ")
    listed = re.search(r"\{(.*?)\}", found[3])
    spelled = re.search(r": ((?:[\w-]+, )+[\w-]+ or [\w-]+)$", text)
    choices = listed or spelled
    return Option(
        re.findall(r"-[\w-]+", found[1]),
        found[2] or "",
        re.split(r", ?| or ", choices[1]) if choices and found[2] else [],
        text,
    )


def parse_options(help_text: str) -> list[Option]:
    entries = re.findall(r"^ {1,12}(--?\w.*(?:\n {13,}\S.*)*)", help_text, re.M)
    return [parse_option(entry) for entry in entries]


def read_commands(recheck: str) -> list[Command]:
    top = output_of(recheck, "--help")
    commands = [Command("", "", parse_options(top))]
    for name, summary in re.findall(r"^ *recheck ([a-z-]+) +(.+)", top, re.M):
        options = parse_options(output_of(recheck, name, "--help"))
        commands.append(Command(name, summary, options))
    return commands


def roff(text: str) -> str:
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-")


def man_section(command: Command) -> str:
    lines = [".SH OPTIONS"]
    if command.name:
        lines = [f".SH RECHECK {roff(command.name.upper())}"]
        lines.append(roff(command.summary[0].upper() + command.summary[1:] + "."))
    for option in command.options:
        names = ", ".join(f"\\fB{roff(name)}\\fR" for name in option.names)
        value = f" \\fI{option.value}\\fR" if option.value else ""
        lines += [".TP", names + value, roff(option.text)]
        if option.choices and option.choices[-1] not in option.text:
            lines += [".br", roff("One of " + ", ".join(option.choices))]
    return "\n".join(lines)


def bash_case(command: Command) -> str:
    names = [name for option in command.options for name in option.names]
    lines = [f"  {command.name or '*'})", f"    options='{' '.join(names)}'"]
    lines.append("    case $previous in")
    for option in command.options:
        if option.choices:
            action = f"values='{' '.join(option.choices)}'"
        elif option.value == "DIR":
            action = "folders=yes"
        else:
            continue
        lines.append(f"    {' | '.join(option.names)}) {action} ;;")
    return "\n".join(lines + ["    esac", "    ;;"])


def zsh_case(command: Command) -> str:
    lines = [f"  {command.name or '*'})", "    options=("]
    for option in command.options:
        text = re.sub(r"[\[\]\\:]", r"\\\g<0>", option.text)
        action = {"DIR": "_files -/", "FILE": "_files"}.get(option.value, " ")
        if option.choices:
            action = f"({' '.join(option.choices)})"
        optional = ":" if option.value.startswith("[") else ""
        value = f"{optional}:{option.value}:{action}" if option.value else ""
        for name in option.names:
            joiner = ("=" if name.startswith("--") else "+") if value else ""
            lines.append("      " + shlex.quote(f"*{name}{joiner}[{text}]{value}"))
    return "\n".join(lines + ["    )", "    ;;"])


def main(recheck: str, folder: str) -> None:
    commands = read_commands(recheck)
    # A shell's `case` needs its catch-all last.
    cases = commands[1:] + commands[:1]
    fields = {
        "VERSION": output_of(recheck, "--version").strip(),
        "COMMANDS": " ".join(command.name for command in commands[1:]),
        "MAN_OPTIONS": "\n".join(map(man_section, commands)),
        "BASH_CASES": "\n".join(map(bash_case, cases)),
        "ZSH_CASES": "\n".join(map(zsh_case, cases)),
    }
    Path(folder).mkdir(parents=True, exist_ok=True)
    for template in TEMPLATES.glob("*.in"):
        text = re.sub(r"@([A-Z_]+)@", lambda at: fields[at[1]], template.read_text())
        Path(folder, template.stem).write_text(text)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
