package dev.waybill.engine.network.member;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.api.network.Network;
import dev.waybill.engine.message.Limits;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;

/** Where nodes are called. An address is a server's, with the console's path if that is not {@code /waybill}. */
public final class Addresses {
    private static final String CONSOLE = "/waybill";
    private static final int LONGEST = 1000;

    private Addresses() {}

    /** Where to post to a node that has this address. */
    public static URI transferAt(String address) {
        return URI.create(
                address + (URI.create(address).getPath().isEmpty() ? CONSOLE : "") + "/api" + Network.TRANSFER_PATH);
    }

    public static String hostOf(String address) {
        return address.isEmpty() ? "" : URI.create(address).getHost();
    }

    /** Empty stays empty. */
    public static String checked(String typed) {
        String text = typed.strip();
        if (text.isEmpty()) {
            return text;
        }
        Limits.require("Characters in an address", text.length(), LONGEST);
        try {
            var uri = new URI(text);
            String scheme = String.valueOf(uri.getScheme()).toLowerCase(Locale.ROOT);
            if (scheme.matches("https?")
                    && uri.getHost() != null
                    && uri.getPort() <= 65_535
                    && uri.getRawUserInfo() == null
                    && uri.getRawQuery() == null
                    && uri.getRawFragment() == null) {
                String path = uri.getRawPath().replaceFirst("(/api)?/*$", "");
                return scheme + "://" + uri.getRawAuthority().toLowerCase(Locale.ROOT)
                        + (path.equals(CONSOLE) ? "" : path);
            }
        } catch (URISyntaxException refusedBelow) {
            // The text may hold a password, so neither it nor the cause is repeated.
        }
        throw new WaybillException(
                ErrorCode.INVALID_SETTING,
                "A node's address has the form https://HOST:PORT or http://HOST:PORT, with no user or query");
    }
}
