package dev.waybill.engine.network.member;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.api.network.Network;
import dev.waybill.engine.message.Limits;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where nodes are reached: at a mailbox, or at a server, with the console's path if that is not {@code /waybill}. */
public final class Addresses {
    private static final String CONSOLE = "/waybill";
    private static final int LONGEST = 1000;
    private static final String MAILTO = "mailto:";
    private static final Pattern MAILBOX =
            Pattern.compile("(?i)(?:mailto:(?://)?)?\\s*([\\w.+='-]{1,64})@([a-z0-9](?:[a-z0-9.-]{0,251}[a-z0-9])?)");

    private Addresses() {}

    /** Where to post to a node that has this address. */
    public static URI transferAt(String address) {
        return URI.create(
                address + (URI.create(address).getPath().isEmpty() ? CONSOLE : "") + "/api" + Network.TRANSFER_PATH);
    }

    public static String hostOf(String address) {
        return address.isEmpty() || isMail(address) ? "" : URI.create(address).getHost();
    }

    public static boolean isMail(String address) {
        return address.startsWith(MAILTO);
    }

    /** The mailbox that people mean by this text, with or without {@code mailto:}. */
    public static Optional<String> mailbox(String typed) {
        Matcher parts = MAILBOX.matcher(typed.strip());
        return parts.matches()
                ? Optional.of(parts.group(1) + "@" + parts.group(2).toLowerCase(Locale.ROOT))
                : Optional.empty();
    }

    /** Empty stays empty. */
    public static String checked(String typed) {
        String text = typed.strip();
        if (text.isEmpty()) {
            return text;
        }
        Limits.require("Characters in an address", text.length(), LONGEST);
        Optional<String> mailbox = mailbox(text);
        if (mailbox.isPresent()) {
            return MAILTO + mailbox.get();
        }
        try {
            var uri = new URI(text);
            String scheme = String.valueOf(uri.getScheme()).toLowerCase(Locale.ROOT);
            if (scheme.matches("https?")
                    && uri.getHost() != null
                    && uri.getPort() <= 65_535
                    && uri.getRawUserInfo() == null
                    && uri.getRawQuery() == null
                    && uri.getRawFragment() == null) {
                // All of them, since a stored address is checked again and must stay as it is.
                String path = uri.getRawPath().replaceFirst("(?:/api|/)*+$", "");
                return scheme + "://" + uri.getRawAuthority().toLowerCase(Locale.ROOT)
                        + (path.equals(CONSOLE) ? "" : path);
            }
        } catch (URISyntaxException refusedBelow) {
            // The text may hold a password, so neither it nor the cause is repeated.
        }
        throw new WaybillException(
                ErrorCode.INVALID_SETTING,
                "A node's address has the form https://HOST:PORT or http://HOST:PORT, with no user or query, or mailto:NAME@DOMAIN");
    }
}
