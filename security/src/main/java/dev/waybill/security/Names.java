package dev.waybill.security;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import java.util.Locale;
import java.util.regex.Pattern;

/** The rule for the names of users and groups. It allows only ASCII, so that no name can pass for another. */
public final class Names {
    private static final int MAX_LENGTH = 64;
    private static final int MAX_SHOWN = 255;
    private static final Pattern CANONICAL = Pattern.compile("[a-z0-9][a-z0-9._-]{0," + (MAX_LENGTH - 1) + "}");
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{C}\\p{Zl}\\p{Zp}]");
    private static final Pattern SAFE_IN_A_SHELL = Pattern.compile("[\\w@][\\w@:./-]*");

    private Names() {}

    public static String fold(String typed) {
        return typed.strip().toLowerCase(Locale.ROOT);
    }

    static boolean isCanonical(String name) {
        return CANONICAL.matcher(name).matches();
    }

    /** Returns the name as it is stored, or refuses it. */
    public static String checked(String what, String typed) {
        String name = fold(typed);
        if (!isCanonical(name)) {
            throw new WaybillException(
                    ErrorCode.INVALID_NAME,
                    "%s is not a %s name. Use 1 to %d of a-z, 0-9, '.', '_' and '-', starting with a letter or digit"
                            .formatted(quote(typed), what, MAX_LENGTH));
        }
        return name;
    }

    /** For a command in an error: the name is a caller's, and an operator will paste the line. */
    public static String shellWord(String name) {
        String quoted = quote(name);
        String plain = quoted.substring(1, quoted.length() - 1);
        return SAFE_IN_A_SHELL.matcher(plain).matches() ? plain : "'" + plain.replace("'", "'\\''") + "'";
    }

    /** Makes a refused name safe to log. */
    public static String quote(String name) {
        String shown = name.length() > MAX_SHOWN ? name.substring(0, MAX_SHOWN) + "..." : name;
        return "'" + UNPRINTABLE.matcher(shown).replaceAll("?") + "'";
    }
}
