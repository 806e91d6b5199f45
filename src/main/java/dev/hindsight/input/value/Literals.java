package dev.hindsight.input.value;

import dev.hindsight.model.time.When;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.platform.Limits;
import java.time.ZoneId;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Single values, as in a URL. With no column around them to decide, only unambiguous spellings are read. */
@Component
public class Literals {

    /** A query string turns the {@code +} of an offset into a space. */
    private static final Pattern LOST_PLUS = Pattern.compile("(:\\d\\d(?:\\.\\d{1,20})?) (\\d\\d(?::?\\d\\d)?)$");

    private final Limits limits;

    public Literals(Limits limits) {
        this.limits = limits;
    }

    /**
     * Reads the canonical value of a type.
     *
     * @throws UnfitValue if the text is no value of the type
     */
    public Object parse(ColumnType type, String text, ZoneId zone) {
        return read(type, type == ColumnType.DATE || type == ColumnType.TIMESTAMP ? withPlus(text) : text, zone);
    }

    /**
     * Reads a bare date or an instant.
     *
     * @throws UnfitValue if the text is neither
     */
    public When when(String text, ZoneId zone) {
        return (When) read(null, withPlus(text), zone);
    }

    private Object read(@Nullable ColumnType type, String text, ZoneId zone) {
        Object value = new ValueReader(type, ValueReader.Context.bare(limits, zone)).read(text);
        if (value == null) {
            throw new UnfitValue("Holds no value.");
        }
        return value;
    }

    private static String withPlus(String text) {
        return LOST_PLUS.matcher(text).replaceFirst("$1+$2");
    }
}
