package dev.waybill.benchmarks.peers;

import java.util.Collection;

/** Draws each row's ratio as a bar, in SVG. */
final class Chart {
    private static final int WIDTH = 720;
    private static final int BARS_LEFT = 190;
    private static final int BARS_WIDTH = 470;
    private static final int TOP = 52;
    private static final int ROW_HEIGHT = 26;

    private Chart() {}

    static String of(Collection<Row> rows) {
        double scale = BARS_WIDTH
                / Math.max(1, rows.stream().mapToDouble(Row::ratio).max().orElse(1));
        int bottom = TOP + rows.size() * ROW_HEIGHT;
        var svg = new StringBuilder("""
                <svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="%2$d" font-family="sans-serif" font-size="13" fill="#1f2328">
                <rect width="%1$d" height="%2$d" fill="#fff"/>
                <text x="12" y="24" font-size="15" font-weight="bold">Waybill against the better of Artemis and ActiveMQ Classic (longer is better)</text>
                """.formatted(WIDTH, bottom + 30));
        int y = TOP;
        for (Row row : rows) {
            String name = row.workload + (row.figure.contains(",") ? " " + row.figure.replaceAll(",.*", "") : "");
            double end = BARS_LEFT + row.ratio() * scale;
            svg.append("""
                    <text x="%d" y="%d" text-anchor="end">%s</text>
                    <rect x="%d" y="%d" width="%.0f" height="18" fill="%s"/>
                    <text x="%.0f" y="%2$d">%.2f&#215;</text>
                    """.formatted(
                            BARS_LEFT - 10,
                            y + 14,
                            name,
                            BARS_LEFT,
                            y,
                            end - BARS_LEFT,
                            row.ratio() < 1 ? "#b3491d" : "#2563a8",
                            Math.max(end, BARS_LEFT + scale) + 6,
                            row.ratio()));
            y += ROW_HEIGHT;
        }
        return svg.append("""
                <path d="M%1$.0f %2$dV%3$d" stroke="#1f2328" stroke-dasharray="4 3"/>
                <text x="%1$.0f" y="%4$d" text-anchor="middle">the better peer</text>
                </svg>
                """.formatted(BARS_LEFT + scale, TOP - 8, bottom, bottom + 16))
                .toString();
    }
}
