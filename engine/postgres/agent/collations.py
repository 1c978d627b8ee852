"""Rebuilds the indexes of restored data that this image would search in another order than they were built in."""

import program
import psql

# 100 is the collation that stands for the database's. An expression or a predicate may use any of them.
STATEMENTS = """WITH changed AS (
  SELECT oid, format('ALTER COLLATION %s REFRESH VERSION', oid::regcollation) AS refresh FROM pg_collation
    WHERE CASE WHEN oid IN (SELECT refobjid FROM pg_depend WHERE refclassid = 'pg_collation'::regclass)
      THEN collversion <> pg_collation_actual_version(oid) END
  UNION SELECT 100, format('ALTER DATABASE %I REFRESH COLLATION VERSION', datname) FROM pg_database
    WHERE datname = current_database() AND datcollversion <> pg_database_collation_actual_version(oid))
SELECT statement FROM (
  SELECT 1 AS step, format('REINDEX INDEX %s', indexrelid::regclass) AS statement
    FROM pg_index JOIN pg_class ON oid = indexrelid WHERE relkind = 'i' AND relpersistence <> 't' AND indisvalid
    AND EXISTS (SELECT FROM changed WHERE changed.oid = ANY (indcollation) OR coalesce(indexprs, indpred) IS NOT NULL)
  UNION SELECT 2, refresh FROM changed) steps ORDER BY step"""


def rebuild() -> None:
    for database in psql.databases():
        if psql.query(STATEMENTS, dbname=database):
            program.log(f"a collation of {psql.name(database)} has another version here, so its indexes are rebuilt")
            prefix = "SET statement_timeout = 0; SET lock_timeout = 0"
            psql.query(f"{prefix}; {STATEMENTS} \\gexec", 0, dbname=database)


if __name__ == "__main__":
    program.main(rebuild)
