package dev.waybill.tests.newcomer;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The code blocks of a page. Each is a file (after "as `NAME`:"), commands ({@code sh}) or output ({@code text}). */
record Guide(Map<String, String> files, List<String> commands, List<String> outputs) {
    private static final Pattern BLOCK = Pattern.compile(
            "(?:as\\s`(?<file>[^`]+)`:\n\n)?^```(?<language>\\w*)\n(?<text>.*?)^```$",
            Pattern.DOTALL | Pattern.MULTILINE);

    static Guide read(String page) throws IOException {
        var guide = new Guide(new LinkedHashMap<>(), new ArrayList<>(), new ArrayList<>());
        Matcher block = BLOCK.matcher(Files.readString(Newcomer.SOURCE.resolve(page)));
        while (block.find()) {
            String text = block.group("text");
            if (block.group("file") != null) {
                guide.files.put(block.group("file"), text);
            } else if (block.group("language").equals("sh")) {
                guide.commands.add(text);
            } else {
                assertThat(block.group("language"))
                        .as("a block that nothing would test:%n%s", text)
                        .isEqualTo("text");
                guide.outputs.add(text.strip());
            }
        }
        return guide;
    }

    void saveFilesIn(Path folder) throws IOException {
        for (Map.Entry<String, String> file : files.entrySet()) {
            Path path = folder.resolve(file.getKey());
            Files.createDirectories(path.getParent());
            Files.writeString(path, file.getValue());
        }
    }
}
