//! The statement, transcribed: every order of the cards and every target of each horn.

#[derive(Clone, Copy)]
pub struct Unit {
    pub mine: bool,
    pub row: i64,
    pub power: i64,
}

#[derive(Clone, Default)]
pub struct Table {
    pub units: Vec<Unit>,
    pub covered: Vec<i64>,
}

/// A card as the input writes it.
type Card = Vec<i64>;

fn main() {
    println!("{}", answer(&std::io::read_to_string(std::io::stdin()).unwrap()));
}

/// Returns the answer by brute force. Panics on input that the statement does not allow, except for
/// its size.
pub fn answer(input: &str) -> String {
    let lines: Vec<Card> = (input.lines())
        .map(|line| line.split_whitespace().map(|word| word.parse().unwrap()).collect())
        .collect();
    let [first @ (0 | 1), n] = lines[0][..] else { panic!("the first line is not `W N`") };
    let (theirs, mine) = lines[1..].split_at(n as usize);
    assert_eq!(mine.len(), theirs.len());
    assert!(!theirs.contains(&vec![5]) && mine.iter().filter(|card| **card == [5]).count() <= 2);

    let mut best = i64::MIN;
    let mut ways = 0u64;
    explore(&Table::default(), first == 0, mine, theirs, &mut |score| {
        if score > best {
            best = score;
            ways = 0;
        }
        ways += u64::from(score == best);
    });
    format!("{best} {ways}")
}

/// Plays every continuation, and calls `end` with the final lead of each.
fn explore(table: &Table, my_turn: bool, mine: &[Card], theirs: &[Card], end: &mut dyn FnMut(i64)) {
    if mine.is_empty() && theirs.is_empty() {
        let worth = |unit: &Unit| if table.covered.contains(&unit.row) { 1 } else { unit.power };
        end(table
            .units
            .iter()
            .map(|unit| if unit.mine { worth(unit) } else { -worth(unit) })
            .sum());
    } else if my_turn {
        for chosen in 0..mine.len() {
            let rest = [&mine[..chosen], &mine[chosen + 1..]].concat();
            for next in play(table, &mine[chosen], true) {
                explore(&next, false, &rest, theirs, end);
            }
        }
    } else {
        for next in play(table, &theirs[0], false) {
            explore(&next, true, mine, &theirs[1..], end);
        }
    }
}

/// Plays a card, and returns one table for each way to play it.
pub fn play(table: &Table, card: &[i64], mine: bool) -> Vec<Table> {
    let open = |row: i64| !table.covered.contains(&row);
    let mut next = table.clone();
    match *card {
        [1, power @ (1..), row @ 0..=2] => next.units.push(Unit { mine, row, power }),
        [2, row @ 0..=2] => next.covered.push(row),
        [3] => next.covered.clear(),
        [4] => {
            let top = table.units.iter().filter(|unit| open(unit.row)).map(|unit| unit.power).max();
            next.units.retain(|unit| !(open(unit.row) && Some(unit.power) == top));
        }
        [5] if !(0..3).any(open) => {}
        [5] => {
            let targets =
                (0..3).filter(|&row| open(row)).flat_map(|row| [(true, row), (false, row)]);
            let double = |target| {
                let mut next = table.clone();
                for unit in next.units.iter_mut().filter(|unit| (unit.mine, unit.row) == target) {
                    unit.power *= 2;
                }
                next
            };
            return targets.map(double).collect();
        }
        _ => panic!("{card:?} is not a card"),
    }
    vec![next]
}
