package dev.hindsight.cli;

import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.TypeConversionException;

/**
 * A query parameter of the API, offered as an option: {@code maxRejects} is {@code --max-rejects}.
 *
 * @param label what help shows for its value
 */
record ApiParameter(String name, Kind kind, String label, String description) {

    enum Kind {
        FLAG,
        TEXT,
        TEXTS,
        NUMBER,
        CHOICE
    }

    static ApiParameter flag(String name, String description) {
        return new ApiParameter(name, Kind.FLAG, "true|false", description);
    }

    static ApiParameter text(String name, String label, String description) {
        return new ApiParameter(name, Kind.TEXT, label, description);
    }

    static ApiParameter texts(String name, String label, String description) {
        return new ApiParameter(name, Kind.TEXTS, label, description + " May repeat.");
    }

    static ApiParameter number(String name, String description) {
        return new ApiParameter(name, Kind.NUMBER, "N", description);
    }

    /** @param choices such as {@code dmy|mdy} */
    static ApiParameter choice(String name, String choices, String description) {
        return new ApiParameter(name, Kind.CHOICE, choices, description);
    }

    String option() {
        return "--" + name.replaceAll("[A-Z]", "-$0").toLowerCase(Locale.ROOT);
    }

    /** The option with a value, as a user would type it. */
    String option(String value) {
        if (kind == Kind.FLAG) {
            return value.equals("true") ? option() : option() + "=" + value;
        }
        return option() + " " + value;
    }

    OptionSpec spec() {
        OptionSpec.Builder option =
                OptionSpec.builder(option()).paramLabel(label).description(description);
        return (switch (kind) {
                    case FLAG -> option.type(Boolean.class).arity("0..1").fallbackValue("true");
                    case TEXT -> option.type(String.class);
                    case TEXTS -> option.type(List.class).auxiliaryTypes(String.class);
                    case NUMBER -> option.type(Long.class);
                    case CHOICE -> option.type(String.class).converters(this::choose);
                })
                .build();
    }

    private String choose(String value) {
        String choice = value.toLowerCase(Locale.ROOT);
        if (!List.of(label.split("\\|")).contains(choice)) {
            throw new TypeConversionException("'" + value + "' is not one of " + label.replace("|", ", "));
        }
        return choice;
    }
}
