"""Finds, in a model's text, what Gurobi reads and HiGHS refuses or misreads."""

import re

MPS_SECTIONS = {
    b"QCMATRIX": "quadratic constraints",
    b"SOS": "SOS constraints",
    b"SETS": "SOS constraints",
    b"INDICATORS": "indicator constraints",
    b"GENCONS": "general constraints",
    b"NLCONS": "nonlinear constraints",
    b"PWLOBJ": "a piecewise-linear objective",
    # HiGHS takes this heading for a row and carries on.
    b"LAZYCONS": "lazy constraints",
    b"USERCUTS": "user cuts",
    b"SCENARIOS": "several scenarios",
}
TAKEN_FOR_A_HEADING = re.compile(rb"\n[ \t]++(?i:name|objsense)[ \t]")
LP_PATTERNS = {
    "quadratic constraints": rb"^\s*(subject to|such that|s\.?t\.?)\s(?s:.*?)(?<![\w\]])\[",
    "SOS constraints": rb"^\s*sos\s*$",
    "indicator constraints": rb"=\s*[01]\s*->",
    "general constraints": rb"^\s*(general constr\w*|gencons)\s*$",
    "nonlinear constraints": rb"^\s*nonlinear constraints\s*$",
    "a piecewise-linear objective": rb"^\s*pwlobj\s*$",
    "lazy constraints": rb"^\s*lazy constraints\b",
    "user cuts": rb"^\s*user cuts\s*$",
    "several scenarios": rb"^\s*scenario\s",
    "several objectives": rb"^\s*m\w+ multi-objectives",
    "names with square brackets, which HiGHS reads in MPS files only": rb"[a-z_0-9]\[[^\s\]]*\]",
}


def in_mps(content: bytes) -> list[str]:
    """Quick enough for every read, which it must be: HiGHS takes some of these without a word."""
    headings = {match[1]: match.start() for match in re.finditer(rb"\n([A-Z]+)(?=\s)", content)}
    found = [name for heading, name in MPS_SECTIONS.items() if heading in headings]
    head = content[: headings.get(b"COLUMNS", 0)]
    if re.search(rb"\n[ \t]+N[ \t]+\S+([ \t]+[-+.\deE]+){4}", head):
        found.append("several objectives")
    if re.search(rb"OBJSENSE[ \t]+MAX\w", head):
        found.append("OBJSENSE MAXIMIZE on one line, which HiGHS minimises (write OBJSENSE MAX)")
    chosen, first = (re.search(line, head) for line in (rb"\nOBJNAME\s+(\S+)", rb"\n[ \t]+N[ \t]+(\S+)"))
    if chosen and first and chosen[1] != first[1]:
        found.append("an OBJNAME that is not the first N row, which HiGHS ignores (move that row up)")
    if TAKEN_FOR_A_HEADING.search(content, len(head)):
        found.append("a variable called NAME or OBJSENSE, which HiGHS takes for a heading (rename it)")
    if _semi_integers(content, headings.get(b"BOUNDS", len(content))):
        found.append("semi-integer variables with SC bounds, which HiGHS makes continuous (write an LP file)")
    return list(dict.fromkeys(found))


def _semi_integers(content: bytes, bounds: int) -> bool:
    lines = re.findall(rb"\n[ \t]+SC[ \t]+(.*)", content[bounds:])
    if not lines:
        return False
    blocks = (block.partition(b"'INTEND'")[0] for block in content[:bounds].split(b"'INTORG'")[1:])
    integers = {name for block in blocks for name in re.findall(rb"\n[ \t]*(\S+)", block)}
    return any(integers.intersection(line.split()[-2:-1]) for line in lines)


def in_lp(content: bytes) -> list[str]:
    """For a file that HiGHS has refused, as it does every LP file with one of these."""
    text = re.sub(rb"\\.*", b"", content)
    text = b"\n".join(filter(None, map(bytes.strip, text.splitlines())))
    found = [name for name, pattern in LP_PATTERNS.items() if re.search(pattern, text, re.I | re.M)]
    if not found and b"LP format - for model browsing" in content[:1000]:
        return ["names that only Gurobi reads in an LP file (write an MPS file)"]
    return found
