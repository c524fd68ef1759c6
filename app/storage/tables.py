"""The tables. JSON is kept as text, which both engines return exactly; times are seconds since 1970."""

from sqlalchemy import (
    BigInteger,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
)

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
    }
)
Id = BigInteger().with_variant(Integer, "sqlite")

families = Table(
    "families",
    metadata,
    Column("id", Id, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("definition", Text, nullable=False),
    Column("standing", Text, nullable=False),
    # Raised by every write, under this row's lock.
    Column("version", BigInteger, nullable=False),
    # Raised by every write that does more than add rows.
    Column("epoch", BigInteger, nullable=False),
    Column("cases", BigInteger, nullable=False),
    Column("instances", BigInteger, nullable=False),
    Column("solver_version", Text),
)


def _of_family(name: str, *columns: Column) -> Table:
    """A table whose rows are written under their family's lock, so that its ids commit in order."""
    return Table(
        name,
        metadata,
        Column("id", Id, primary_key=True),
        Column("family_id", Id, nullable=False),
        Column("key", Text, nullable=False),
        *columns,
        UniqueConstraint("family_id", "key"),
        Index(None, "family_id", "id"),
        sqlite_autoincrement=True,
    )


instances = _of_family(
    "instances",
    Column("name", Text),
    # The digest of its data or features; null while only its name is known.
    Column("content", Text),
    Column("features", Text, nullable=False),
    Column("data", Text),
)
configurations = _of_family("configurations", Column("content", Text, nullable=False))
# The conditions, solver version and machine of a run.
contexts = _of_family("contexts", Column("content", Text, nullable=False))

# No foreign keys: PostgreSQL checks each in a trigger, which would halve the rate of bulk writes. The
# family's lock keeps the references whole.
cases = _of_family(
    "cases",
    Column("instance_id", Id, nullable=False, index=True),
    Column("configuration_id", Id, nullable=False),
    Column("context_id", Id, nullable=False),
    Column("status", Text, nullable=False),
    Column("value", Double),
    Column("objective", Double),
    Column("kpi", Text, nullable=False),
    Column("seed", BigInteger),
    Column("cutoff", Double),
    Column("source", Text, nullable=False),
    Column("warnings", Text),
    Column("digest", Text, nullable=False),
    # The import or the job that brought it.
    Column("batch", Text),
    Column("created", Double, nullable=False),
)

models = Table(
    "models",
    metadata,
    Column("id", Text, primary_key=True),
    Column("format", Text, nullable=False),
    Column("compressed", LargeBinary, nullable=False),
    # Both are null while the model waits for a worker with Gurobi to read it.
    Column("features", Text),
    Column("error", Text),
)

imports = Table(
    "imports",
    metadata,
    Column("id", Text, primary_key=True),
    Column("family_id", Id, ForeignKey(families.c.id), nullable=False),
    Column("name", Text, nullable=False),
    Column("cases", BigInteger, nullable=False),
    Column("candidates", Text, nullable=False),
    Column("created", Double, nullable=False),
)

jobs = Table(
    "jobs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("family_id", Id, ForeignKey(families.c.id), nullable=False),
    Column("method", Text, nullable=False),
    Column("status", Text, nullable=False, index=True),
    Column("budget", Double, nullable=False),
    Column("spent", Double, nullable=False),
    Column("runs", Integer, nullable=False),
    Column("phase", Text),
    Column("error", Text),
    Column("findings", Text),
    Column("created", Double, nullable=False),
    Column("finished", Double),
)

# Apart from `jobs`, whose rows change with every run.
plans = Table(
    "plans",
    metadata,
    Column("job_id", Text, ForeignKey(jobs.c.id), primary_key=True),
    Column("content", Text, nullable=False),
)

trials = Table(
    "trials",
    metadata,
    Column("job_id", Text, ForeignKey(jobs.c.id), primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("content", Text, nullable=False),
    Column("outcome", Text),
    Column("worker", Text),
)

workers = Table(
    "workers",
    metadata,
    Column("id", Text, primary_key=True),
    Column("seen", Double, nullable=False),
)

tokens = Table(
    "tokens",
    metadata,
    Column("name", Text, primary_key=True),
    Column("hash", Text, nullable=False, unique=True),
    Column("role", Text, nullable=False),
    Column("created", Double, nullable=False),
)
