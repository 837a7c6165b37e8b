package dev.waybill.insurance.domain;

import java.text.Normalizer;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns fields as people type them into clean values, and collects one message for each bad field. A value may be used
 * only after {@link #check()} has passed.
 */
public final class Form {
    public static final int LONGEST_STREET = 120;
    public static final int LONGEST_CITY = 60;
    public static final int LONGEST_PLAN = 100;

    private static final Pattern SPACES = Pattern.compile("[\\s\\u200B\\uFEFF]+", Pattern.UNICODE_CHARACTER_CLASS);
    /** Controls, half characters and the marks that reverse text on a screen. */
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cs}\\u202A-\\u202E\\u2066-\\u2069]");

    private static final Pattern MEMBER_ID = Pattern.compile("[A-Z0-9][A-Z0-9-]{0,19}");
    private static final Pattern ZIP = Pattern.compile("([0-9]{5})(?: ?[\\p{Pd}+]? ?([0-9]{4}))?");

    private final Map<String, String> typed;
    private final Map<String, String> errors = new LinkedHashMap<>();

    public Form(Map<String, String> typed) {
        this.typed = typed;
    }

    /** Composes accents, and makes every run of spaces and line ends one space. */
    public static String tidy(String text) {
        return SPACES.matcher(Normalizer.normalize(text, Normalizer.Form.NFC))
                .replaceAll(" ")
                .strip();
    }

    public static String tidyMemberId(String text) {
        return compact(text).replace(" ", "").toUpperCase(Locale.ROOT);
    }

    public String memberId() {
        String id = tidyMemberId(typed.getOrDefault("memberId", ""));
        if (id.isEmpty()) {
            errors.put("memberId", "Enter the member number.");
        } else if (!MEMBER_ID.matcher(id).matches()) {
            errors.put("memberId", "A member number has up to 20 letters, digits and hyphens.");
        }
        return id;
    }

    public Address address() {
        return new Address(
                text("street", "street address", LONGEST_STREET), text("city", "city", LONGEST_CITY), state(), zip());
    }

    public String text(String field, String label, int longest) {
        String value = tidy(typed.getOrDefault(field, ""));
        if (value.codePoints().noneMatch(Character::isLetterOrDigit)) {
            errors.put(field, "Enter the " + label + ".");
        } else if (value.length() > longest) {
            errors.put(field, "The " + label + " can have at most " + longest + " characters.");
        } else if (UNPRINTABLE.matcher(value).find()) {
            errors.put(field, "The " + label + " holds a character that cannot be printed. Type it again.");
        }
        return value;
    }

    /** Throws {@link InvalidFields} if any field that was read is bad. */
    public void check() {
        if (!errors.isEmpty()) {
            throw new InvalidFields(errors);
        }
    }

    private String state() {
        String value = compact(typed.getOrDefault("state", ""));
        Optional<State> state = State.parse(value);
        if (state.isEmpty()) {
            errors.put("state", "Enter a US state, such as CA or California.");
        }
        return state.map(State::name).orElse(value);
    }

    private String zip() {
        String value = compact(typed.getOrDefault("zip", ""));
        Matcher zip = ZIP.matcher(value);
        if (!zip.matches()) {
            errors.put("zip", "Enter a ZIP code of 5 or 9 digits, such as 94105 or 94105-1420.");
            return value;
        }
        return zip.group(2) == null ? zip.group(1) : zip.group(1) + "-" + zip.group(2);
    }

    /** For codes: also folds full-width letters and digits into plain ones. */
    private static String compact(String text) {
        return tidy(Normalizer.normalize(text, Normalizer.Form.NFKC));
    }
}
