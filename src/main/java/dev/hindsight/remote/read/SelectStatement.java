package dev.hindsight.remote.read;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.remote.DatabaseKind;
import java.time.LocalDate;
import java.util.Collections;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A source's SELECT, as JDBC takes it.
 *
 * @param dateParameters how many parameters it has, each of them the business date
 */
public record SelectStatement(String sql, int dateParameters) {

    /** As much of a database's syntax as it takes to tell code from text. */
    private static final class Syntax {

        private final Pattern token;
        private final Set<String> refused;
        private final String questionMark;

        /**
         * @param opaque a pattern, with free spacing, for strings, quoted names, and comments that do not nest
         * @param refused tokens, in lower case, that have no place in a query that only reads
         * @param questionMark how the driver is told of one that is no parameter
         */
        Syntax(String opaque, Set<String> refused, String questionMark) {
            this.token = Pattern.compile(
                    "(?<opaque>" + opaque + ") | /\\* | :: | :?[\\p{L}_@][\\p{L}\\d_$]*+ | .",
                    Pattern.COMMENTS | Pattern.DOTALL);
            this.refused = refused;
            this.questionMark = questionMark;
        }
    }

    private static final Syntax POSTGRESQL = new Syntax("""
            [eE]'(?:[^'\\\\]++|\\\\.|'')*+' | '[^']*+' | "[^"]*+" | (?<tag>\\$(?:[\\p{L}_][\\p{L}\\d_]*+)?\\$).*?\\k<tag> | --[^\\r\\n]*+
            """, Set.of("into"), "??");

    /** MariaDB runs what is in a comment that starts with an exclamation mark. */
    private static final Syntax MARIADB = new Syntax("""
            '(?:[^'\\\\]++|\\\\.)*+' | "(?:[^"\\\\]++|\\\\.)*+" | `[^`]*+` | (?:\\#|--(?=\\s|$))[^\\n]*+ | /\\*[Mm]?! | /\\*.*?\\*/
            """, Set.of("into", "?", "/*!", "/*m!"), "?");

    /**
     * SQL Server has no read-only transactions, and needs no semicolon between statements. The refused words are all
     * reserved.
     */
    private static final Syntax SQL_SERVER = new Syntax(
            """
            '[^']*+' | "[^"]*+" | \\[(?:[^\\]]++|]])*+] | --[^\\r\\n]*+
            """,
            Set.of(("? into insert update delete truncate create alter drop grant revoke deny exec execute commit"
                            + " rollback backup restore dbcc kill reconfigure shutdown updatetext writetext")
                    .split(" ", -1)),
            "?");

    private static final Set<String> OPENINGS = Set.of("select", "with", "values", "table", "(");
    private static final Pattern COMMENT_MARK = Pattern.compile("/\\*|\\*/");

    /** Refuses all but one statement that reads: a second one could end the read-only transaction. */
    public static SelectStatement parse(String text, DatabaseKind database) {
        Syntax syntax = switch (database) {
            case POSTGRESQL -> POSTGRESQL;
            case MARIADB -> MARIADB;
            case SQL_SERVER -> SQL_SERVER;
        };
        var sql = new StringBuilder();
        int dates = 0;
        boolean opened = false;
        boolean ended = false;
        Matcher tokens = syntax.token.matcher(text);
        for (int at = 0; tokens.find(at); ) {
            String token = tokens.group();
            String word = token.toLowerCase(Locale.ROOT);
            at = tokens.end();
            if (syntax.refused.contains(word)) {
                throw refusal(Excerpt.quoted(token));
            } else if (token.startsWith("/*") && tokens.group("opaque") == null) {
                at = endOfComment(text, at);
                sql.append(text, tokens.start(), at);
            } else if (token.isBlank() || Stream.of("--", "/*", "#").anyMatch(token::startsWith)) {
                sql.append(token);
            } else if (token.equals(";")) {
                ended = true;
            } else {
                if (ended || (!opened && !OPENINGS.contains(word))) {
                    throw refusal(Excerpt.quoted(token) + (ended ? " after a semicolon" : ""));
                }
                opened = true;
                dates += word.equals(":businessdate") ? 1 : 0;
                sql.append(
                        switch (word) {
                            case ":businessdate" -> "?";
                            case "?" -> syntax.questionMark;
                            default -> token;
                        });
            }
        }
        if (!opened) {
            throw refusal("no statement");
        }
        return new SelectStatement(sql.toString(), dates);
    }

    public RemoteSql on(LocalDate businessDate) {
        return new RemoteSql(sql, Collections.nCopies(dateParameters, businessDate));
    }

    private static int endOfComment(String text, int from) {
        Matcher marks = COMMENT_MARK.matcher(text).region(from, text.length());
        for (int depth = 1; marks.find(); ) {
            depth += marks.group().equals("/*") ? 1 : -1;
            if (depth == 0) {
                return marks.end();
            }
        }
        throw refusal("a comment that does not end");
    }

    private static Problem refusal(String found) {
        return ErrorCode.INVALID_DEFINITION.problem("query has " + found
                + ". It must be one SELECT that changes nothing, and whose only parameter is :businessDate.");
    }
}
