// You against a level 4 bot, over REST, with nothing but the JDK: java examples/PlayGame.java [URL]

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;

public class PlayGame {
    static final HttpClient HTTP = HttpClient.newHttpClient();
    static String url = "http://127.0.0.1:8000";

    public static void main(String[] args) throws Exception {
        if (args.length > 0) url = args[0];
        List<Integer> board = new ArrayList<>(), flips = new ArrayList<>();
        for (int card = 0; card < 24; card++) board.add(card / 2);
        Collections.shuffle(board);

        String game;
        do {
            for (int card = 0; card < 2; card++) {
                // A real game waits for a tap. Here a level 6 hint stands in for you.
                flips.add(positions(ask("advise", board, flips, "\"level\": 6")).get(0));
            }
            game = ask("play", board, flips, "\"bots\": [{\"player\": 1, \"level\": 4}]");
            flips.addAll(positions(list(game, "played")));
        } while (!game.contains("\"finished\":true"));
        System.out.println("Scores: " + list(game, "scores") + ", winners: " + list(game, "winners"));
    }

    static String ask(String operation, List<Integer> board, List<Integer> flips, String more) throws Exception {
        String body = "{\"board\": " + board + ", \"flips\": " + flips + ", " + more + "}";
        var request = HttpRequest.newBuilder(URI.create(url + "/v1/" + operation))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .build();
        var reply = HTTP.send(request, HttpResponse.BodyHandlers.ofString());
        if (reply.statusCode() != 200) throw new IllegalStateException(reply.body());
        return reply.body();
    }

    // The JDK has no JSON parser. In an app, use Gson, Moshi or Jackson instead of these two.

    static String list(String json, String name) {
        var found = Pattern.compile("\"" + name + "\":(\\[[^]]*])").matcher(json);
        return found.results().findFirst().orElseThrow().group(1);
    }

    static List<Integer> positions(String json) {
        var found = Pattern.compile("\"position\":(\\d+)").matcher(json);
        return found.results().map(each -> Integer.parseInt(each.group(1))).toList();
    }
}
