package dev.hindsight.remote.read;

import java.util.List;
import java.util.stream.Stream;

/** A statement for another database, with a value for each of its parameters. */
public record RemoteSql(String text, List<Object> parameters) {

    public static RemoteSql of(String text, Object... parameters) {
        return new RemoteSql(text, List.of(parameters));
    }

    public RemoteSql followedBy(RemoteSql rest) {
        return new RemoteSql(
                text + " " + rest.text,
                Stream.concat(parameters.stream(), rest.parameters.stream()).toList());
    }

    public RemoteSql followedBy(String rest, Object... restParameters) {
        return followedBy(of(rest, restParameters));
    }

    /** The line end closes a comment on the query's last line. */
    public RemoteSql inParentheses() {
        return new RemoteSql("(" + text + "\n)", parameters);
    }

    /** A query that selects from this one. */
    public RemoteSql selecting(String expressions) {
        return of("select " + expressions + " from").followedBy(inParentheses()).followedBy("hindsight_rows");
    }
}
