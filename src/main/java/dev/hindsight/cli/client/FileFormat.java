package dev.hindsight.cli.client;

/** The formats of the files that are sent and saved, each named as such a file's name ends. */
public enum FileFormat {
    CSV,
    TSV,
    JSON,
    JSONL,
    NDJSON,
    PARQUET,
    XLSX;

    public String mediaType() {
        return switch (this) {
            case CSV -> "text/csv";
            case TSV -> "text/tab-separated-values";
            case JSON -> "application/json";
            case JSONL, NDJSON -> "application/x-ndjson";
            case PARQUET -> "application/vnd.apache.parquet";
            case XLSX -> "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";
        };
    }
}
