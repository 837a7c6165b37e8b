package dev.waybill.insurance.demo;

import dev.waybill.insurance.domain.Address;
import dev.waybill.insurance.domain.Member;
import dev.waybill.insurance.domain.SearchWords;
import dev.waybill.insurance.domain.State;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Made-up members M1001 to M1200. M1002's plan is valid in California only, and everyone else's in every state. */
public final class DemoMembers {
    private static final List<String> GIVEN_NAMES = List.of(
            "Maria", "Daniel", "Aisha", "Wei", "Grace", "José", "Priya", "Samuel", "Hannah", "Kenji", "Olivia", "Tomás",
            "Fatima", "Henry", "Zoë", "Marcus", "Linh");
    private static final List<String> FAMILY_NAMES = List.of(
            "Alvarez",
            "Okafor",
            "Rahman",
            "Chen",
            "O'Connor",
            "Núñez",
            "Patel",
            "Brooks",
            "Lindqvist",
            "Tanaka",
            "Whitfield",
            "Novak",
            "Nguyen");
    private static final List<String> STREETS = List.of(
            "Alder Street",
            "Juniper Avenue",
            "Mill Road",
            "Harbor Way",
            "Sycamore Lane",
            "Orchard Drive",
            "Canal Street");
    private static final List<Town> TOWNS = List.of(
            new Town("Portland", "OR", "97205", "503"),
            new Town("Sacramento", "CA", "95814", "916"),
            new Town("Columbus", "OH", "43215", "614"),
            new Town("Denver", "CO", "80203", "303"),
            new Town("Raleigh", "NC", "27601", "919"),
            new Town("Madison", "WI", "53703", "608"));

    private record Town(String city, String state, String zip, String areaCode) {}

    private DemoMembers() {}

    /** The members as they are before any change, by number. */
    public static Map<String, Member.Details> all() {
        Map<String, Member.Details> members = new LinkedHashMap<>();
        for (int i = 0; i < 200; i++) {
            String id = "M" + (1001 + i);
            Town town = pick(TOWNS, i);
            members.put(
                    id,
                    new Member.Details(
                            pick(GIVEN_NAMES, i) + " " + pick(FAMILY_NAMES, i),
                            // 555-0100 to 555-0199 are set aside for fiction.
                            "(" + town.areaCode() + ") 555-0" + (100 + (41 + i) % 100),
                            id.equals("M1002") ? DemoPlans.offeredIn(State.CA).get(0) : DemoPlans.NATIONWIDE,
                            new Address(
                                    (118 + i * 37 % 880) + " " + pick(STREETS, i),
                                    town.city(),
                                    town.state(),
                                    town.zip())));
        }
        return members;
    }

    public static void insertMissing(Connection connection) throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement("""
                INSERT INTO insurance_member (id, name, search_words, phone, plan, street, city, state, zip,
                    health_street, health_city, health_state, health_zip,
                    retirement_street, retirement_city, retirement_state, retirement_zip, demo)
                SELECT ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, TRUE
                WHERE NOT EXISTS (SELECT 1 FROM insurance_member WHERE id = ?)""")) {
            for (Map.Entry<String, Member.Details> member : all().entrySet()) {
                Member.Details details = member.getValue();
                Address home = details.address();
                List<String> values = new ArrayList<>(List.of(
                        member.getKey(),
                        details.name(),
                        SearchWords.of(member.getKey(), details.name()),
                        details.phone(),
                        details.plan()));
                for (int copy = 0; copy < 3; copy++) {
                    values.addAll(List.of(home.street(), home.city(), home.state(), home.zip()));
                }
                values.add(member.getKey());
                for (int i = 0; i < values.size(); i++) {
                    insert.setString(i + 1, values.get(i));
                }
                insert.addBatch();
            }
            insert.executeBatch();
        }
    }

    private static <T> T pick(List<T> choices, int index) {
        return choices.get(index % choices.size());
    }
}
