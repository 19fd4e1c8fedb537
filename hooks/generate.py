"""Writes the wrappers that hooked.txt asks for.

Usage: generate.py GL_XML HOOKED_TXT WRAPPERS_C
"""

import re
import sys
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

DRAW_KINDS = ("DRAW", "FIXED", "LIST", "DISPATCH")
REPEATED_KINDS = ("DRAW", "DISPATCH")


@dataclass
class Function:
    name: str
    result: str
    parameters: list[str]

    @property
    def names(self) -> list[str]:
        return [re.findall(r"\w+", parameter)[-1] for parameter in self.parameters]


@dataclass
class Rule:
    heads: list[str] = field(default_factory=list)
    lines: list[tuple[str, str]] = field(default_factory=list)

    def all(self, key: str) -> list[str]:
        return [value for line_key, value in self.lines if line_key == key]

    def one(self, key: str, default: str = "") -> str:
        return next(iter(self.all(key)), default)


def read_rules(path: Path) -> list[Rule]:
    rules: list[Rule] = []
    for line in path.read_text().splitlines():
        if line.startswith(" "):
            key, _, value = line.strip().partition(" ")
            rules[-1].lines.append((key, value))
        elif line and not line.startswith("#"):
            if not rules or rules[-1].lines:
                rules.append(Rule())
            rules[-1].heads.append(line)
    return rules


def parse_prototype(text: str) -> Function:
    head, _, tail = text.rstrip(")").partition("(")
    name = re.findall(r"\w+", head)[-1]
    return Function(name, head.removesuffix(name).strip(), tail.split(", ") if tail else [])


def read_registry(path: Path) -> list[Function]:
    def prototype(command: ElementTree.Element) -> str:
        head, *parameters = ("".join(e.itertext()) for e in command if e.tag in ("proto", "param"))
        return f"{head}({', '.join(parameters)})"

    return [parse_prototype(prototype(c)) for c in ElementTree.parse(path).iterfind("commands/*")]


def match_rules(rules: list[Rule], registry: list[Function]) -> list[tuple[Function, Rule]]:
    """Returns the hooked functions, sorted by name."""
    hooked: dict[str, tuple[Function, Rule]] = {}
    for rule in rules:
        for head in rule.heads:
            if " " in head:
                functions = [parse_prototype(head)]
            else:
                functions = [f for f in registry if re.fullmatch(head, f.name)]
            if not functions:
                sys.exit(f"hooked.txt: the registry has no function like {head}")
            for function in functions:
                hooked.setdefault(function.name, (function, rule))
    return [hooked[name] for name in sorted(hooked)]


class Wrapper:
    """The C for one function: a body, and an entry point for each route by which it is reached."""

    def __init__(self, index: int, function: Function, rule: Rule) -> None:
        self.index = index
        self.function = function
        self.rule = rule
        self.name = function.name
        self.result = function.result
        self.parameters = ", ".join(function.parameters) or "void"
        self.arguments = ", ".join(function.names)
        self.is_void = function.result == "void"

    def expand(self, code: str) -> str:
        def choose(match: re.Match[str]) -> str:
            options = match[1].split("|")
            return next((o for o in options if o in self.function.names), options[-1])

        return re.sub(r"\{(\w+(?:\|\w+)+)\}", choose, code)

    def steps(self, key: str) -> str:
        return " ".join(f"{self.expand(code)};" for code in self.rule.all(key))

    def returning(self, call: str) -> str:
        return f"{{ {call}; return; }}" if self.is_void else f"return {call};"

    def repeat(self) -> str:
        members = "".join(f"{parameter}; " for parameter in self.function.parameters)
        arguments = ", ".join(f"saved->{name}" for name in self.function.names)
        return f"""
struct {self.name}_arguments {{ {self.name}_type *real; {members}}};
static void {self.name}_repeat(const void *data)
{{
    const struct {self.name}_arguments *saved = data;
    saved->real({arguments});
}}"""

    def describe_call(self) -> str:
        kind = self.rule.one("work")
        repeat = f", {self.name}_repeat, &(struct {self.name}_arguments){{real, {self.arguments}}}"
        if arguments := self.expand(self.rule.one("arguments")):
            repeat += f", &(struct gf_call_arguments){{{arguments}}}"
        defaults = {"shape": "0", "vertices": "GF_ABSENT", "instances": "GF_ABSENT"}
        shape, vertices, instances = (self.expand(self.rule.one(*d)) for d in defaults.items())
        return (
            f'const struct gf_call call = {{"{self.name}", GF_CALL_{kind}, {shape}, {vertices}, '
            f"{instances}{repeat if kind in REPEATED_KINDS else ''}}};"
        )

    def early_exit(self) -> str:
        write, unless = (self.expand(self.rule.one(key)) for key in ("write", "unless"))
        return (f"const struct gf_write write = {{{write}}};" if write else "") + (
            f"if ({unless}) {{ gf_context_leave(context); errno = host_errno; return; }}"
            if unless else "")

    def statements(self) -> str:
        """What follows the look-up of the real function."""
        rule, call = self.rule, f"real({self.arguments})"
        if rule.one("custom"):
            return f"{rule.one('custom')}({', '.join(['real', *self.function.names])});"
        before, after, enter, leave = self.steps("before"), self.steps("after"), "", ""
        if rule.one("work"):
            decide = "bool is_made = gf_work_before(context, &call);"
            before = f"{self.describe_call()} {decide} {before}"
            after = f"gf_work_after(context, &call); {after}"
        if not rule.all("always"):
            condition = self.expand(rule.one("only", "true"))
            enter = f"""struct gf_context *context = ({condition}) ? gf_context_enter() : NULL;
    if (!context) {self.returning(call)}
    context->host.call = "{self.name}";
    context->host.caller = caller;"""
            leave = "gf_context_leave(context);"
        assign = "if (is_made) " if rule.one("work") else ""
        return f"""{enter}
    int host_errno = errno;
    {self.early_exit()}
    {before}
    errno = host_errno;
    {assign if self.is_void else f"{self.result} result = "}{call};
    host_errno = errno;
    {after}
    {leave}
    errno = host_errno;
    {"" if self.is_void else "return result;"}"""

    def entry_point(self, route: str) -> str:
        """An unmeasured draw or an unwanted call needs only this; the rest go on to the body."""
        fast_path = ""
        if self.rule.one("work") in DRAW_KINDS:
            details = f"{self.name}_type, {self.index}, {route}, {self.arguments}"
            fast_path = f"GF_JUMP_TO_DRAW({details});"
        elif self.name in ("glBegin", "glEnd"):
            macro = f"GF_SKIP_{self.name[2:].upper()}"
            fast_path = f"{macro}({self.name}_type, {self.index}, {route}, {self.arguments});"
        elif self.rule.one("only"):
            condition, call = self.expand(self.rule.one("only")), f"real({self.arguments})"
            fast_path = f"""{self.name}_type *real = GF_KNOWN_REAL({self.index}, {route});
    if (real && !({condition})) {self.returning(call)}"""
        if number := self.expand(self.rule.one("signs")):
            fast_path = f"gf_thread.signature += {number}; {fast_path}"
        arguments = [*self.function.names, route, "__builtin_return_address(0)"]
        body = f"{self.name}_body({', '.join(arguments)})"
        return f"({self.parameters})\n{{\n    {fast_path}\n    {self.returning(body)}\n}}"

    def text(self) -> str:
        name, result = self.name, self.result
        own_parameters = ["enum gf_route route", "__attribute__((unused)) const void *caller"]
        body_parameters = ", ".join([*self.function.parameters, *own_parameters])
        is_draw = self.rule.one("work") in DRAW_KINDS
        placing = "GF_DRAW_ENTRY " if is_draw else ""
        return f"""
typedef {result} {name}_type({self.parameters});
{self.repeat() if self.rule.one("work") in REPEATED_KINDS else ""}
__attribute__((noinline)) static {result} {name}_body({body_parameters})
{{
    {name}_type *real = GF_KNOWN_REAL({self.index}, route);
    if (!real) real = gf_lookup_real({self.index}, route);
    if (!real) return{"" if self.is_void else " 0"};
    {f"GF_SKIP_DRAW(real, {self.index}, route, {self.arguments});" if is_draw else ""}
    {self.statements()}
}}
GF_EXPORT {result} {name}_linked({self.parameters}) __asm__("{name}");
{placing}{result} {name}_linked{self.entry_point("GF_ROUTE_LINKED")}
{placing}static {result} {name}_looked_up{self.entry_point("GF_ROUTE_LOOKED_UP")}
"""


def main() -> None:
    registry, rules, output = map(Path, sys.argv[1:])
    hooked = match_rules(read_rules(rules), read_registry(registry))
    wrappers = "".join(Wrapper(index, *pair).text() for index, pair in enumerate(hooked))
    table = "".join(f'    {{"{f.name}", {f.name}_looked_up}},\n' for f, _ in hooked)
    output.write_text(f"""/* Generated from hooked.txt by generate.py. */
#include "hooks/wrappers.h"
{wrappers}
const struct gf_hooked gf_hooked[] = {{
{table}}};
const size_t gf_hooked_count = {len(hooked)};
void *_Atomic gf_reals[{len(hooked)}][GF_ROUTE_COUNT];
void *_Atomic gf_unlayered_reals[{len(hooked)}][GF_ROUTE_COUNT];
""")


if __name__ == "__main__":
    main()
