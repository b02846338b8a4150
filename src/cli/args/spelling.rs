//! Rewrites a command line in the style of gcc, clang and llc into one that clap can read.

use std::ffi::OsString;
use std::path::Path;

use clap::{Arg, Command};

use super::gcc;

/// An option with its value, if that is a separate argument; or a positional argument.
struct Item<'c> {
    words: Vec<OsString>,
    option: Option<&'c Arg>,
    is_unknown: bool,
}

/// Drops empty arguments, doubles the dash of `-emit-llvm`, translates gcc's flags, and moves the
/// subcommand to the front. `defaults` go before `arguments`, as far as the subcommand has them.
///
/// Fails with a flag of one dash that is not known, which clap would take apart letter by letter.
pub fn normalize(
    root: &mut Command,
    defaults: Vec<OsString>,
    arguments: Vec<OsString>,
) -> Result<Vec<OsString>, String> {
    // Describing the subcommands' options takes a tenth of a typical compilation's time.
    let may_have_subcommand = arguments.iter().any(|word| root.find_subcommand(word).is_some());
    if !defaults.is_empty() || may_have_subcommand {
        root.build();
    }
    let root = &*root;
    let all: Vec<&Command> = [root].into_iter().chain(root.get_subcommands()).collect();
    let is_positional = |item: &Item<'_>| !item.words[0].as_encoded_bytes().starts_with(b"-");
    let first_positional = may_have_subcommand
        .then(|| split(&all, arguments.clone()).into_iter().find(is_positional))
        .flatten();
    let subcommand = first_positional.and_then(|item| root.find_subcommand(&item.words[0]));

    // Two subcommands may have options of the same name, so the chosen one is asked first.
    let command = subcommand.unwrap_or(root);
    let commands = [&[command], &all[..]].concat();
    let mut items = split(&commands, arguments);
    let front =
        subcommand.and(items.iter().position(is_positional)).map(|index| items.remove(index));

    // One TOYC_FLAGS serves every subcommand. An option that none has is left for clap to report.
    let applies = |option: &Arg| command.get_arguments().any(|own| own.get_id() == option.get_id());
    let defaults =
        split(&commands, defaults).into_iter().filter(|item| item.option.is_none_or(applies));
    // With no file before it, `--` only says that the files follow, whatever their names are.
    if let Some(Item { words, .. }) = items.pop_if(|last| last.words[0] == "--") {
        let as_file = |word: &OsString| match word.as_encoded_bytes() {
            [b'-', _, ..] => Path::new(".").join(word).into(),
            _ => word.clone(),
        };
        let has_file = items.iter().any(|item| is_positional(item) || item.words[0] == "-");
        let words = match command.get_name() == "run" && !has_file {
            true => words[1..].iter().map(as_file).collect(),
            false => words,
        };
        items.push(Item { words, option: None, is_unknown: false });
    }
    let all = Vec::from_iter(front.into_iter().chain(defaults).chain(items));
    match all.iter().find(|item| item.is_unknown) {
        Some(unknown) => Err(unknown.words[0].to_string_lossy().into_owned()),
        None => Ok(all.into_iter().flat_map(|item| item.words).collect()),
    }
}

fn split<'c>(commands: &[&'c Command], arguments: Vec<OsString>) -> Vec<Item<'c>> {
    let (mut arguments, mut items) = (arguments.into_iter(), Vec::new());
    let is_given = |argument: &OsString| !argument.is_empty();
    while let Some(argument) = arguments.find(is_given) {
        let argument = match argument.to_str().and_then(gcc::translated) {
            Some("") => continue,
            translated => translated.map_or(argument, OsString::from),
        };
        let text = argument.to_string_lossy().into_owned();
        let mut item = Item { words: vec![argument], option: None, is_unknown: false };
        let mut value_follows = false;
        if text == "--" {
            // What follows may be the arguments of a program, for which an empty one counts.
            item.words.extend(&mut arguments);
        } else if text == "-help" || text == "-version" {
            // clap adds these two only when it parses.
            item.words[0] = format!("-{text}").into();
        } else if let Some(option) = text.strip_prefix('-') {
            let (name, value) =
                option.split_once('=').map_or((option, None), |(name, value)| (name, Some(value)));
            if let Some(long) =
                find_option(commands, |arg| has_long_name(arg, name.trim_start_matches('-')))
            {
                if !name.starts_with('-') {
                    item.words[0] = format!("-{text}").into();
                }
                (item.option, value_follows) =
                    (Some(long), value.is_none() && !long.is_require_equals_set());
            } else {
                let short = |letter| find_option(commands, |arg| arg.get_short() == Some(letter));
                (item.option, value_follows) =
                    (option.chars().next().and_then(short), option.len() == 1);
                // Several letters may share a dash, and the first that takes a value takes the rest.
                let takes_value =
                    |letter| short(letter).is_some_and(|it| it.get_action().takes_values());
                let mut switches = option.chars().take_while(|&letter| !takes_value(letter));
                item.is_unknown = !option.starts_with('-')
                    && switches.any(|letter| short(letter).is_none() && !"hV".contains(letter))
                    || gcc::is_for_another_tool(&text);
            }
        }
        if value_follows && item.option.is_some_and(|option| option.get_action().takes_values()) {
            item.words.extend(arguments.find(is_given));
        }
        items.push(item);
    }
    items
}

fn find_option<'c>(commands: &[&'c Command], is_wanted: impl Fn(&Arg) -> bool) -> Option<&'c Arg> {
    commands.iter().flat_map(|command| command.get_arguments()).find(|arg| is_wanted(arg))
}

fn has_long_name(arg: &Arg, name: &str) -> bool {
    arg.get_long() == Some(name) || arg.get_visible_aliases().is_some_and(|all| all.contains(&name))
}
