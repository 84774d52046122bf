import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.openapitools.client.ApiClient;
import org.openapitools.client.api.DefaultApi;
import org.openapitools.client.model.*;

/** A game, an event, a snapshot, a par, a rating and a simulation, through a generated client. */
public class PlayGenerated {
  public static void main(String[] arguments) throws Exception {
    ApiClient client = new ApiClient();
    client.updateBaseUri(arguments[0]);
    DefaultApi oracle = new DefaultApi(client);
    List<String> board = List.of("fox", "owl", "bee", "owl", "fox", "bee");

    List<FlipOrPosition> flips = new ArrayList<>();
    PlayAnswer game;
    do {
      flips.add(new FlipOrPosition(oracle.advise(new AdviseRequest().board(board).flips(flips).M(7)).getPosition()));
      game = oracle.play(new PlayRequest().board(board).flips(flips).bots(List.of(new Bot().player(1).level(new java.math.BigDecimal(4)))));
      game.getPlayed().forEach(flip -> flips.add(new FlipOrPosition(flip.getPosition())));
    } while (!game.getFinished());
    int pairs = game.getState().getScores().stream().mapToInt(Integer::intValue).sum();

    List<FlipOrPosition> peek = List.of(
        new FlipOrPosition(new Flip().event(Event.SHOW).position(4).card("fox").player(0)),
        new FlipOrPosition(new Flip().position(0).card("fox")));
    State state = oracle.validate(new ValidateRequest().size(6).flips(peek)).getState();
    Snapshot start = client.getObjectMapper().convertValue(state, Snapshot.class);
    List<FlipOrPosition> second = List.of(new FlipOrPosition(new Flip().position(4).card("fox")));
    int taken = oracle.validate(new ValidateRequest().size(6).start(start).flips(second)).getState().getTaken().size();

    double par = oracle.par(new ParRequest().size(16)).getMean().doubleValue();
    RatedGame rated = new RatedGame().size(6).start(start).flips(second);
    int recalled = oracle.rate(new RateRequest().games(List.of(rated))).getRecalled();
    Simulation simulation = oracle.createSimulation(
        new SimulationRequestInput().n(3).games(10).players(List.of(new PlayerInput(), new PlayerInput().M(2))));
    int games = oracle.getSimulation(simulation.getId()).getRequest().getGames();
    System.out.printf(Locale.ROOT, "pairs %d, taken %d, par %.2f, recalled %d, games %d%n", pairs, taken, par, recalled, games);
  }
}
