package dev.hindsight.cli.plan;

import java.util.List;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLFactory;
import tools.jackson.dataformat.yaml.YAMLMapper;
import tools.jackson.dataformat.yaml.YAMLWriteFeature;
import tools.jackson.dataformat.yaml.util.StringQuotingChecker;

/** Writes YAML that every reader takes to mean the same. */
public final class YamlText {

    /** Only plain words go without quotes, and not those that some version of YAML reads as a boolean or as null. */
    private static final class Quoting extends StringQuotingChecker {

        private static final Pattern PLAIN = Pattern.compile(
                "(?!(?i:y|n|yes|no|on|off|true|false|null)$)\\p{L}[\\p{L}\\w]*+(?:[ -][\\p{L}\\w]++)*+");

        @Override
        public boolean needToQuoteName(String name) {
            return needToQuoteValue(name);
        }

        @Override
        public boolean needToQuoteValue(String value) {
            return !PLAIN.matcher(value).matches();
        }
    }

    private YamlText() {}

    public static List<String> lines(JsonNode document) {
        YAMLFactory factory = YAMLFactory.builder()
                .stringQuotingChecker(new Quoting())
                .enable(YAMLWriteFeature.MINIMIZE_QUOTES, YAMLWriteFeature.INDENT_ARRAYS_WITH_INDICATOR)
                .disable(YAMLWriteFeature.WRITE_DOC_START_MARKER, YAMLWriteFeature.SPLIT_LINES)
                .build();
        return new YAMLMapper(factory).writeValueAsString(document).lines().toList();
    }
}
