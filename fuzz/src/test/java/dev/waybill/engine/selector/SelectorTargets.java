package dev.waybill.engine.selector;

import static dev.waybill.api.ErrorCode.INVALID_SELECTOR;

import dev.waybill.engine.message.Limits;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.fuzz.Samples;
import dev.waybill.fuzz.Stretch;
import dev.waybill.fuzz.Target;

/** The selector grammar, and what its expressions do with a message. */
public final class SelectorTargets {
    private SelectorTargets() {}

    public static Target<?> selector() {
        StoredMessage message = Samples.withEveryNote();
        return Target.of(input -> Selector.parse(Stretch.text(input, Limits.SELECTOR_CHARS)), INVALID_SELECTOR)
                .then(selector -> Target.require(
                        selector.matches(message, 1)
                                == Selector.restore(selector.toString()).matches(message, 1),
                        "a stored selector means the same"))
                .seeds(
                        "«int + 1 > 2 AND »flag",
                        "JMSCorrelationID = 'c' AND NOT (int + 1 * -long / 0x2L BETWEEN 1.5e1 AND 2f)",
                        "text NOT LIKE '%\\__''' ESCAPE '\\' OR JMSType IN ('a', 't') OR x IS NOT NULL",
                        "flag = TRUE AND JMSXUserID <> 'a' AND JMSPriority >= -9223372036854775808",
                        "(".repeat(Limits.SELECTOR_DEPTH) + "flag" + ")".repeat(Limits.SELECTOR_DEPTH));
    }
}
