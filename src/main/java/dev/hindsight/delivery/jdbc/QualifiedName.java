package dev.hindsight.delivery.jdbc;

/** A table in a target's database. In MariaDB, its schema is what that calls a database. */
record QualifiedName(String schema, String name) {

    QualifiedName beside(String otherName) {
        return new QualifiedName(schema, otherName);
    }

    @Override
    public String toString() {
        return schema + "." + name;
    }
}
