package dev.waybill.cli.admin.network;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.WaybillException;
import dev.waybill.api.network.NodeCard;
import dev.waybill.cli.admin.terminal.Exit;
import dev.waybill.cli.admin.terminal.Words;
import dev.waybill.console.json.StrictJson;
import dev.waybill.security.keys.Certificates;
import jakarta.json.JsonObject;
import java.util.Base64;
import java.util.Optional;

/** A card as JSON, and as a token: one word that a shell and a chat leave alone. */
final class Cards {
    static final String TOKEN_START = "waybill-card";

    /** The format's version. The name, the address and the certificate's DER follow, with line feeds between, in Base64url. */
    private static final String TOKEN_1 = TOKEN_START + "1:";

    private Cards() {}

    static NodeCard of(JsonObject view) {
        return new NodeCard(Words.text(view, "name"), Words.text(view, "address"), Words.text(view, "certificate"));
    }

    /** A name and an address are ASCII. */
    static String token(NodeCard card) {
        byte[] der = Certificates.der(Certificates.parse(card.certificate().getBytes(UTF_8)));
        String parts = String.join("\n", card.name(), card.address(), new String(der, ISO_8859_1));
        return TOKEN_1 + Base64.getUrlEncoder().withoutPadding().encodeToString(parts.getBytes(ISO_8859_1));
    }

    /** What makes another node trust this card. */
    static String command(NodeCard card) {
        return "waybill peer add " + token(card) + " --yes";
    }

    /** Reads either form. Empty if it is neither. */
    static Optional<NodeCard> parse(String saved) {
        String text = saved.replaceFirst("^\uFEFF", "").strip();
        if (text.startsWith(TOKEN_START)) {
            return Optional.of(ofToken(text.replaceAll("\\s", "")));
        }
        try {
            return StrictJson.parse(text.getBytes(UTF_8)) instanceof JsonObject view
                    ? Optional.of(of(view))
                            .filter(card -> !card.name().isBlank()
                                    && !card.certificate().isBlank())
                    : Optional.empty();
        } catch (WaybillException notJson) {
            return Optional.empty();
        }
    }

    private static NodeCard ofToken(String token) {
        if (!token.startsWith(TOKEN_1)) {
            throw Exit.USAGE.because("That card's format is not one that this version of Waybill reads");
        }
        try {
            byte[] bytes = Base64.getUrlDecoder().decode(token.substring(TOKEN_1.length()));
            String[] parts = new String(bytes, ISO_8859_1).split("\n", 3);
            if (parts.length == 3) {
                return new NodeCard(
                        parts[0], parts[1], Certificates.pem(Certificates.parse(parts[2].getBytes(ISO_8859_1))));
            }
        } catch (IllegalArgumentException | WaybillException damaged) {
            // Refused below.
        }
        throw Exit.USAGE.because("That card is cut short or altered. Copy the whole line again");
    }
}
