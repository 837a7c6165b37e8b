package dev.waybill.api.format;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.Locale;
import java.util.regex.Pattern;

/** Numbers as the .NET Framework's {@code XmlConvert} spells them. What does not fit is an IllegalArgumentException. */
final class DotNetNumbers {
    static final Pattern WHOLE = Pattern.compile("[+-]?\\d+");

    private static final Pattern PLAIN = Pattern.compile("[+-]?(\\d+(\\.\\d*)?|\\.\\d+)");
    private static final Pattern FLOATING = Pattern.compile(PLAIN + "([eE][+-]?\\d+)?|[+-]?(INF|Infinity)|NaN");
    private static final int DECIMAL_BITS = 96;
    private static final int DECIMAL_SCALE = 28;

    private DotNetNumbers() {}

    /** 15 digits if they give the same number back, and otherwise 17. */
    static String format(double number) {
        String brief = withDigits(number, 15);
        return Double.compare(Double.parseDouble(inJava(brief)), number) == 0 ? brief : withDigits(number, 17);
    }

    static String format(float number) {
        String brief = withDigits(number, 7);
        return Float.compare(Float.parseFloat(inJava(brief)), number) == 0 ? brief : withDigits(number, 9);
    }

    /** Refuses a number that .NET would round or overflow on. */
    static String format(BigDecimal number) {
        BigDecimal exact = fitsDecimal(number) ? number : number.stripTrailingZeros();
        require(fitsDecimal(exact));
        return exact.toPlainString();
    }

    static Double parseDouble(String text) {
        double number = Double.parseDouble(inJava(matching(text, FLOATING)));
        require(!Double.isInfinite(number) || text.contains("I"));
        return number;
    }

    static Float parseFloat(String text) {
        float number = Float.parseFloat(inJava(matching(text, FLOATING)));
        require(!Float.isInfinite(number) || text.contains("I"));
        return number;
    }

    static BigDecimal parseDecimal(String text) {
        return new BigDecimal(matching(text, PLAIN));
    }

    static BigInteger unsigned(BigInteger number, int bits) {
        require(number.signum() >= 0 && number.bitLength() <= bits);
        return number;
    }

    /** Java's own parsers take more than numbers, such as "1d" and "0x1p3". */
    static String matching(String text, Pattern form) {
        String number = text.strip();
        require(number.length() <= Codec.MAX_NUMBER_LENGTH
                && form.matcher(number).matches());
        return number;
    }

    private static String withDigits(double number, int digits) {
        if (!Double.isFinite(number) || number == 0) {
            return Double.toString(number).replace("Infinity", "INF").replace(".0", "");
        }
        BigDecimal rounded =
                new BigDecimal(number).round(new MathContext(digits)).stripTrailingZeros();
        int exponent = rounded.precision() - rounded.scale() - 1;
        if (exponent > -5 && exponent < digits) {
            return rounded.toPlainString();
        }
        return rounded.scaleByPowerOfTen(-exponent).toPlainString() + String.format(Locale.ROOT, "E%+03d", exponent);
    }

    private static boolean fitsDecimal(BigDecimal number) {
        return Math.abs((long) number.scale()) <= DECIMAL_SCALE
                && number.setScale(Math.max(0, number.scale()))
                                .unscaledValue()
                                .abs()
                                .bitLength()
                        <= DECIMAL_BITS;
    }

    private static String inJava(String number) {
        return number.replace("INF", "Infinity");
    }

    private static void require(boolean fits) {
        if (!fits) {
            throw new IllegalArgumentException();
        }
    }
}
