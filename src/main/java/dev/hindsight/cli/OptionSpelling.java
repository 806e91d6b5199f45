package dev.hindsight.cli;

import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rewords the service's advice for the command line: "send allowMassDelete=true" names {@code --allow-mass-delete}. */
final class OptionSpelling {

    /** Quoted text is the user's own, and is matched only to be passed over. */
    private static final Pattern MENTION = Pattern.compile(
            "(?<!\\w)'[^']*'|\"[^\"]*\"|(?<![\\w/.-])([a-z][A-Za-z]*)\\b(?:=([^\\s&]*[^\\s&.,;)]|[.,]))?");

    private static final Pattern CHARSET_HEADER = Pattern.compile("'Content-Type: [^']*charset=([\\w-]+)'");

    private final List<ApiParameter> parameters;

    OptionSpelling(List<ApiParameter> parameters) {
        this.parameters = parameters;
    }

    String reword(String message) {
        String withoutHttp = CHARSET_HEADER
                .matcher(message)
                .replaceAll("--charset $1")
                .replaceAll(
                        ", or give the part a Content-Type, as in curl -F '[^']*'",
                        ", or name its format with --file-format")
                .replace("'Content-Encoding: gzip'", "a name that ends in .gz")
                .replace("Content-Type", "file name ending")
                .replace("GET its loads", "Run hindsight loads");
        return MENTION.matcher(withoutHttp.replaceAll("&(?=[a-z][A-Za-z]*=)", " "))
                .replaceAll(found -> Matcher.quoteReplacement(option(found).orElse(found.group())))
                .replace("send --", "add --")
                .replace("Send --", "Add --");
    }

    /** A name without a value, such as "sheet", is an ordinary word unless it is in camel case or starts the message. */
    private Optional<String> option(MatchResult found) {
        String value = found.group(2);
        return parameters.stream()
                .filter(parameter -> parameter.name().equals(found.group(1)))
                .filter(parameter ->
                        value != null || found.start() == 0 || parameter.name().matches(".*[A-Z].*"))
                .findFirst()
                .map(parameter -> value == null ? parameter.option() : parameter.option(value));
    }
}
