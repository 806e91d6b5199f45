package dev.hindsight.delivery.jdbc;

import dev.hindsight.delivery.rows.RelationColumn;
import dev.hindsight.model.problem.ErrorCode;
import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How many digits some decimals have, at most, before and after the point. */
record Digits(int whole, int fraction) {

    static final Digits NONE = new Digits(0, 0);

    /** The highest precision that SQL Server, Spark and most BI tools can hold. */
    private static final int USUAL_PRECISION = 38;

    /** The least scale is enough for money, so that most columns are never altered. */
    private static final int MIN_SCALE = 4;

    private static final Pattern TYPE = Pattern.compile("decimal\\((\\d+),(\\d+)\\)");

    Digits with(BigDecimal value) {
        int wholeDigits = value.signum() == 0 ? 0 : value.precision() - value.scale();
        return new Digits(Math.max(whole, wholeDigits), Math.max(fraction, value.scale()));
    }

    /**
     * A decimal type that holds such numbers exactly: the present one, if it does.
     *
     * @param limit the database's largest precision, as {@code whole + fraction}, and its largest scale
     */
    String typeFor(RelationColumn column, String presentType, Digits limit) {
        Matcher present = TYPE.matcher(presentType);
        if (present.matches()) {
            int scale = Integer.parseInt(present.group(2));
            if (fraction <= scale && whole <= Integer.parseInt(present.group(1)) - scale) {
                return presentType;
            }
        }
        if (precision() > limit.precision() || fraction > limit.fraction()) {
            throw ErrorCode.INVALID_DEFINITION.problem(
                    ("Column %s has numbers with %d digits before the point and %d after it. The target's database holds %d"
                                    + " in all and %d after it, and no number is ever rounded. Revert the load that"
                                    + " brought them, or widen the column to text.")
                            .formatted(column.name(), whole, fraction, limit.precision(), limit.fraction()));
        }
        int precision = precision() <= USUAL_PRECISION ? USUAL_PRECISION : limit.precision();
        return "decimal(" + precision + "," + Math.max(fraction, Math.min(MIN_SCALE, precision - whole)) + ")";
    }

    private int precision() {
        return whole + fraction;
    }
}
